use rowmill_table::Cell;
use rowmill_table::ColumnType::{Boolean, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ai::schemas::{object, one_of, reasoning};
use crate::ai::{AiKind, AnswerForm, Branching, Brief, Frame, Message, Pick, about, same_label};
use crate::check::Scope;
use crate::kind::ports::{Branch, ERROR};
use crate::kind::{About, Example};
use crate::workflow::MAIN;

const INSTRUCTIONS: &str = "Answer the question about the context with yes or no. Say yes only where the context clearly supports \
                            it, and no where it clearly does not. Where it is silent, ambiguous or at odds with itself, say \
                            unclear, and do not guess.";
const YES: usize = 0;
const NO: usize = 1;

#[derive(Deserialize, JsonSchema)]
pub struct Ask {
    /// One that has a yes or a no, such as: Does the customer ask for a refund?
    #[schemars(title = "Question", extend("x-widget" = "template"))]
    question: String,
    /// What the question is about. The whole row if left empty.
    #[schemars(title = "About", extend("x-widget" = "template", "x-offer" = "Ask yes or no about it"))]
    context: Option<String>,
}

impl AiKind for Ask {
    const ABOUT: About = About {
        outputs: &[MAIN, "yes", "no", ERROR],
        ..about(
            "ai.ask",
            "Ask yes or no",
            "Asks a yes-or-no question about each row. Only a clear yes takes the yes branch.",
            &[Example {
                port: "no",
                ..Example::asking(
                    "An unclear answer takes no, with its reason",
                    r#"{ "question": "Is a refund asked for?", "context": "{{ row.text }}", "runOn": "all" }"#,
                    "text\nMoney back please\nHello?\n",
                    &[
                        r#"{"reasoning": "It asks for money back.", "answer": "yes"}"#,
                        r#"{"reasoning": "It asks nothing.", "answer": "unclear"}"#,
                    ],
                    "text,answer,reasoning\nHello?,,Unclear: It asks nothing.\n",
                )
            }],
        )
    };

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let question = scope.required_template("question", &self.question, "Write the question.");
        let message =
            Message::guided(Message::about(scope, "context", "Context", self.context), "The question", question);
        let form = AnswerForm::built(
            object([("reasoning", reasoning()), ("answer", one_of(["yes", "no", "unclear"]))]),
            &["answer"],
        );
        let pick = Pick::new("answer", json!({ "type": "boolean" }));
        let frame = Frame::new(INSTRUCTIONS, form).picking(pick).read_by(|reply, _| {
            let says = |word| reply["answer"].as_str().is_some_and(|said| same_label(said, word));
            let answer = reply["answer"].as_bool().or(says("yes").then_some(true)).or(says("no").then_some(false));
            let doubt = if answer.is_none() { "Unclear: " } else { "" };
            Ok(Some(json!({ "answer": answer, "reasoning": format!("{doubt}{}", Value::as_str(&reply["reasoning"]).unwrap_or_default()) })))
        });
        let branching = Branching {
            branches: vec![Branch::new("yes"), Branch::new("no")],
            field: "answer",
            ways: Box::new(|answer, _| vec![if answer == Cell::Json("true") { YES } else { NO }]),
            on_failure: Some(NO),
        };
        Some(Brief {
            branching: Some(branching),
            ..Brief::new(message, frame).with_fields(&[("answer", Boolean), ("reasoning", Text)])
        })
    }
}
