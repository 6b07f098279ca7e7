use schemars::JsonSchema;
use serde::Deserialize;

use crate::ai::schemas::{list, object, text};
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, Rejection, about};
use crate::check::Scope;
use crate::kind::{About, Example};

const DEFAULT_MAX_WORDS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summarize {
    /// The whole row if left empty.
    #[schemars(title = "Text", extend("x-widget" = "template", "x-offer" = "Summarize this column"))]
    text: Option<String>,
    /// How the summary is written.
    #[serde(default)]
    #[schemars(title = "Style", extend("x-half" = true, "default" = "concise"))]
    style: Style,
    /// A longer summary is sent back once, and then fails its row.
    #[schemars(title = "Most words", range(min = 25, max = 2000), extend("x-half" = true, "default" = DEFAULT_MAX_WORDS))]
    max_words: Option<usize>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Style {
    #[default]
    #[schemars(title = "Concise")]
    Concise,
    #[schemars(title = "Detailed")]
    Detailed,
    #[schemars(title = "Bullets")]
    Bullets,
}

impl AiKind for Summarize {
    const ABOUT: About = about(
        "ai.summarize",
        "Summarize",
        "Sums up a text within a word limit, and lists its key points.",
        &[Example::asking(
            "A ticket in a line",
            r#"{ "text": "{{ row.text }}", "maxWords": 25, "runOn": "all" }"#,
            "text\nI was charged twice in March and want one back\n",
            &[r#"{"summary": "Wants a double charge refunded.", "keyPoints": ["Charged twice", "March"]}"#],
            "text,summary,keyPoints\nI was charged twice in March and want one back,Wants a double charge refunded.,Charged twice; March\n",
        )],
    );

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let max_words = self.max_words.unwrap_or(DEFAULT_MAX_WORDS);
        let style = match self.style {
            Style::Concise => "Be brief: give the main point first, in as few sentences as will carry it.",
            Style::Detailed => "Be thorough: cover each substantial point, in the text's own order.",
            Style::Bullets => "Write the summary as short lines that each start with \"• \".",
        };
        let instructions = format!(
            "Summarize the text for someone who will not read it. {style} Use at most {max_words} words, and never more than the \
             text itself has. Keep the names, figures, dates and requests that matter exactly as given, add nothing that the text \
             does not say, and write in the text's own language."
        );
        let schema = object([
            ("summary", text("The summary.")),
            ("keyPoints", list(text("One of up to five key points, in a few words."))),
        ]);
        let frame = Frame::new(instructions, AnswerForm::built(schema, &[])).read_by(move |answer, _| {
            let words = answer["summary"]
                .as_str()
                .unwrap_or_default()
                .split_whitespace()
                .filter(|word| word.contains(char::is_alphanumeric));
            match words.count() {
                0 => Err(Rejection::Malformed("the summary is empty".to_owned())),
                count if count > max_words => {
                    Err(Rejection::Malformed(format!("the summary has {count} words, and the limit is {max_words}")))
                }
                _ => Ok(None),
            }
        });
        Some(Brief::new(Message::about(scope, "text", "Text", self.text), frame))
    }
}
