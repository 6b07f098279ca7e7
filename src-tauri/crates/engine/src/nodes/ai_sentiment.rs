use rowmill_table::ColumnType::{Number, Text};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ai::schemas::{confidence, object, one_of, reasoning};
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, Pick, about};
use crate::check::Scope;
use crate::kind::{About, Example};

const INSTRUCTIONS: &str = "Rate the tone of the text. It is positive or negative where it clearly leans one way, mixed where it \
                            has real praise and real complaint, and neutral where it only informs or asks. Allow for sarcasm and \
                            negation, and do not take mere politeness for praise. Rate the words alone: infer nothing about the \
                            writer's traits, health, identity or intent.";

#[derive(Deserialize, JsonSchema)]
pub struct Sentiment {
    /// The whole row if left empty.
    #[schemars(title = "Text", extend("x-widget" = "template", "x-offer" = "Rate its sentiment"))]
    text: Option<String>,
}

impl AiKind for Sentiment {
    const ABOUT: About = about(
        "ai.sentiment",
        "Sentiment",
        "Rates the tone of a text as positive, neutral, negative or mixed.",
        &[Example::asking(
            "A review. An empty text gets no call",
            r#"{ "text": "{{ row.review }}", "runOn": "all" }"#,
            "id,review\n1,Lovely but late\n2,\n",
            &[r#"{"reasoning": "Praise and a complaint.", "sentiment": "Mixed", "confidence": 0.9}"#],
            "id,review,sentiment,confidence,reasoning\n1,Lovely but late,mixed,0.9,Praise and a complaint.\n2,,,,\n",
        )],
    );

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let sentiment = one_of(["positive", "neutral", "negative", "mixed"]);
        let form = AnswerForm::built(
            object([("reasoning", reasoning()), ("sentiment", sentiment.clone()), ("confidence", confidence())]),
            &[],
        );
        let frame = Frame::new(INSTRUCTIONS, form).picking(Pick::new("sentiment", sentiment));
        let brief = Brief::new(Message::about(scope, "text", "Text", self.text), frame);
        Some(brief.with_fields(&[("sentiment", Text), ("confidence", Number), ("reasoning", Text)]))
    }
}
