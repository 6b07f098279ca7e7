use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::ai::{self, AiKind, AnswerForm, Brief};
use crate::check::Scope;
use crate::kind::{About, Category, Example};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    /// What to ask. It is sent exactly as written, with each {{ row.column }} filled in.
    #[schemars(title = "Prompt", extend("x-widget" = "template"))]
    prompt: String,
    /// The columns that the answer fills, as a JSON Schema. Without any, it goes into one column, result.
    #[schemars(title = "Output columns", extend("x-widget" = "outputSchema"))]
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
enum Response {
    #[default]
    #[schemars(title = "Text")]
    Text,
    #[schemars(title = "JSON")]
    Json,
}

impl AiKind for Prompt {
    const ABOUT: About = About {
        kind: "ai.prompt",
        title: "Prompt",
        description: "Asks a model your own question about each row, or about the whole table, and adds its answers as columns.",
        category: Category::Ai,
        inputs: ai::INPUTS,
        outputs: ai::OUTPUTS,
        examples: &[
            Example {
                title: "Fill two columns for each row",
                config: r#"{ "prompt": "Triage this ticket: {{ row.text }}", "runOn": "all", "outputSchema": { "type": "object", "properties": { "topic": { "enum": ["Billing", "Access"] }, "urgent": { "type": "boolean" } }, "required": ["topic", "urgent"] } }"#,
                input: "text\nI was charged twice\n",
                replies: &[r#"{"topic": "Billing", "urgent": true}"#],
                port: MAIN,
                output: "text,topic,urgent\nI was charged twice,Billing,true\n",
            },
            Example {
                title: "Ask once about the whole table",
                config: r#"{ "prompt": "What do these {{ numRows }} tickets share? {{ rows }}", "mode": "payload", "runOn": "all" }"#,
                input: "text\nI was charged twice\nMy refund is late\n",
                replies: &["Both are about money."],
                port: MAIN,
                output: "result\nBoth are about money.\n",
            },
        ],
    };

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let prompt = match self.prompt.trim() {
            "" => scope.refuse(Some("prompt"), "Write the prompt."),
            _ => scope.template("prompt", &self.prompt),
        };
        let form = match (self.output_schema, self.response) {
            (Some(schema), _) => scope.accept("outputSchema", AnswerForm::from_schema(schema))?,
            (None, Response::Json) => AnswerForm::Json,
            (None, Response::Text) => AnswerForm::Text,
        };
        Some(Brief { prompt, form, temperature: self.temperature, timeout: Duration::from_secs(300) })
    }
}
