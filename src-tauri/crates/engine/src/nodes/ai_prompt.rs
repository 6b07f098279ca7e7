use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, about};
use crate::check::Scope;
use crate::kind::{About, Example};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    /// What to ask. It is sent exactly as written, with each {{ row.column }} filled in.
    #[schemars(title = "Prompt", extend("x-widget" = "template", "x-offer" = "Write a prompt about it"))]
    prompt: String,
    /// The columns that the answer fills. Without any, it goes into one column, result.
    #[schemars(title = "Output columns", extend("x-widget" = "outputSchema", "x-expects" = "a JSON Schema"))]
    output_schema: Option<Value>,
    /// What the one result column holds, where no output columns are defined.
    #[serde(default)]
    #[schemars(title = "Response", extend("x-tab" = "settings", "x-half" = true, "default" = "text"))]
    response: Response,
    /// Higher gives more varied answers. Above 0, identical rows get separate answers.
    #[schemars(title = "Temperature", range(min = 0, max = 2), extend("x-tab" = "settings", "x-half" = true))]
    temperature: Option<f64>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) enum Response {
    #[default]
    #[schemars(title = "Text")]
    Text,
    #[schemars(title = "JSON")]
    Json,
}

impl Response {
    pub(super) fn form(self) -> AnswerForm {
        match self {
            Response::Text => AnswerForm::Text,
            Response::Json => AnswerForm::Json,
        }
    }
}

impl AiKind for Prompt {
    const ABOUT: About = about(
        "ai.prompt",
        "Prompt",
        "Asks a model your own question about each row, or about the whole table, and adds its answers as columns.",
        &[
            Example::asking(
                "Fill two columns for each row",
                r#"{ "prompt": "Triage this ticket: {{ row.text }}", "runOn": "all", "outputSchema": { "type": "object", "properties": { "topic": { "enum": ["Billing", "Access"] }, "urgent": { "type": "boolean" } }, "required": ["topic", "urgent"] } }"#,
                "text\nI was charged twice\n",
                &[r#"{"topic": "Billing", "urgent": true}"#],
                "text,topic,urgent\nI was charged twice,Billing,true\n",
            ),
            Example::asking(
                "Ask once about the whole table",
                r#"{ "prompt": "What do these {{ numRows }} tickets share? {{ rows }}", "mode": "payload", "runOn": "all" }"#,
                "text\nI was charged twice\nMy refund is late\n",
                &["Both are about money."],
                "result\nBoth are about money.\n",
            ),
        ],
    );

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let message = scope.required_template("prompt", &self.prompt, "Write the prompt.").map(Message::Verbatim);
        let form = match self.output_schema {
            Some(schema) => scope.accept("outputSchema", AnswerForm::from_schema(schema))?,
            None => self.response.form(),
        };
        Some(Brief { temperature: self.temperature, is_open_ended: true, ..Brief::new(message, Frame::new("", form)) })
    }
}
