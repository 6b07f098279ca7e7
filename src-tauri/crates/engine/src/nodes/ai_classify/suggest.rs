//! "Suggest categories": a step that is never on a canvas, and is run on a sample of a node's input.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub use super::categories::Category;
use crate::ai::schemas::{list, object, text};
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, Rejection, about};
use crate::check::Scope;
use crate::kind::About;

pub const SAMPLE_ROWS: usize = 120;
pub const FIELD: &str = "categories";
/// The start of a text is enough to tell what it is about.
const CHARS_SHOWN: usize = 500;

const INSTRUCTIONS: &str = "The sample holds texts from a larger table, one to a line. Propose categories to sort the whole table \
                            into: usually four to twelve, which do not overlap, are about equally specific, and together cover \
                            nearly every text. Give each a short name that an analyst would put on a chart, one sentence that \
                            sets it apart from its neighbours, and up to three short quotations copied exactly from the sample. \
                            Put the commonest first, and propose none that the sample does not show.";

#[derive(Deserialize, JsonSchema)]
pub struct Suggest {
    text: String,
    /// The categories that there are already.
    existing: Vec<String>,
}

/// The settings for a suggestion, from those of the node that it is for.
pub fn config_for(classify: &Map<String, Value>, adds_to_existing: bool) -> Map<String, Value> {
    let typed = classify.get("categories").and_then(Value::as_array).filter(|_| adds_to_existing);
    let existing: Vec<&Value> = typed.into_iter().flatten().map(|entry| entry.get("name").unwrap_or(entry)).collect();
    let text =
        classify.get("text").and_then(Value::as_str).filter(|text| !text.trim().is_empty()).unwrap_or("{{ row }}");
    let own = json!({ "text": text, "existing": existing, "mode": "payload", "runOn": "all" });
    let is_provider = |value: &Value| !value.as_str().is_some_and(|id| id.starts_with("builtin/"));
    let shared = classify
        .iter()
        .filter(|(name, value)| ["agentId", "modelId", "instructions"].contains(&name.as_str()) && is_provider(value));
    shared.chain(own.as_object().into_iter().flatten()).map(|(name, value)| (name.clone(), value.clone())).collect()
}

impl AiKind for Suggest {
    const ABOUT: About = about("ai.classify.suggest", "Suggest categories", "Drafts categories from a sample.", &[]);

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let lines = format!(
            "{{% for row in rows %}}{{% set line %}}{}{{% endset %}}{{{{ line[:{CHARS_SHOWN}] | split | join(' ') }}}}\n{{% endfor %}}",
            self.text
        );
        let instructions = match self.existing[..] {
            [] => INSTRUCTIONS.to_owned(),
            _ => format!(
                "{INSTRUCTIONS} These texts fit none of the present categories well, so propose only new ones to add to: {}.",
                self.existing.join("; ")
            ),
        };
        let category = object([
            ("name", text("A few words.")),
            ("description", text("One sentence.")),
            ("examples", list(text("An exact quotation."))),
        ]);
        let frame = Frame::new(instructions, AnswerForm::built(object([(FIELD, list(category))]), &[])).read_by(
            |reply, asked| {
                let entries = reply[FIELD].as_array().into_iter().flatten();
                let quoted = |entry: &Value| {
                    let examples = entry["examples"].as_array().into_iter().flatten().filter_map(Value::as_str);
                    let examples: Vec<&str> =
                        examples.filter(|quotation| !quotation.is_empty() && asked.text.contains(quotation)).collect();
                    json!({ "name": entry["name"], "description": entry["description"], "examples": examples })
                };
                match entries.map(quoted).collect::<Vec<_>>() {
                    none if none.is_empty() => Err(Rejection::Malformed("it proposes no category".to_owned())),
                    categories => Ok(Some(json!({ FIELD: categories }))),
                }
            },
        );
        Some(Brief::new(Message::about(scope, "text", "Sample", Some(lines)), frame))
    }
}
