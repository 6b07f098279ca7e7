use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::ai_prompt::Response;
use crate::ai::{AiKind, Brief, Frame, Message, about};
use crate::check::Scope;
use crate::kind::{About, Example};

const INSTRUCTIONS: &str = "Apply the instruction to the input, and give only the result, with no introduction or comment. \
                            Change nothing that the instruction does not ask you to change, and invent no facts.";

#[derive(Deserialize, JsonSchema)]
pub struct Transform {
    /// What to do, such as: Rewrite this as a polite reminder.
    #[schemars(title = "Instruction", extend("x-widget" = "template"))]
    instruction: String,
    /// What to do it to: text, or an object or a list with templates for its texts. The whole row if left empty.
    #[schemars(title = "Input", extend("x-widget" = "template", "x-expects" = "text, an object or a list"))]
    input: Option<Value>,
    /// What the result column holds.
    #[schemars(title = "Response", extend("default" = "json"))]
    response: Option<Response>,
}

impl AiKind for Transform {
    const ABOUT: About = about(
        "ai.transform",
        "Transform",
        "Rewrites or reshapes each row's input as you instruct.",
        &[Example::asking(
            "Split an address",
            r#"{ "instruction": "Split this into street and city.", "input": "{{ row.address }}", "runOn": "all" }"#,
            "address\n4 Mill Lane Leeds\n",
            &[r#"{"street":"4 Mill Lane","city":"Leeds"}"#],
            "address,result\n4 Mill Lane Leeds,\"{\"\"street\"\":\"\"4 Mill Lane\"\",\"\"city\"\":\"\"Leeds\"\"}\"\n",
        )],
    );

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let instruction = scope.required_template("instruction", &self.instruction, "Say what to do with each row.");
        let message =
            Message::guided(Message::about(scope, "input", "Input", self.input), "The instruction", instruction);
        Some(Brief::new(message, Frame::new(INSTRUCTIONS, self.response.unwrap_or(Response::Json).form())))
    }
}
