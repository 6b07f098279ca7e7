mod categories;
pub mod suggest;

use std::sync::Arc;

use rowmill_embed::Label;
use rowmill_table::ColumnType::{Boolean, Json, Number, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use self::categories::Categories;
use crate::ai::schemas::{confidence, list, object, one_of, reasoning};
use crate::ai::{AiKind, AnswerForm, BELOW_THRESHOLD, Brief, Choices, Frame, Message, Pick, about};
use crate::check::Scope;
use crate::kind::{About, Example};

/// Of the built-in model's probabilities, the least that counts as one of several matches.
const LEAST_MATCH: f64 = 0.1;

#[derive(Deserialize, JsonSchema)]
pub struct Classify {
    /// Names, each with an optional description and examples. Or the columns of a table that is wired to lookups.
    #[schemars(title = "Categories", extend("x-widget" = "categories", "x-expects" = categories::EXPECTED))]
    categories: Option<Categories>,
    /// The whole row if left empty.
    #[schemars(title = "Text", extend("x-widget" = "template", "x-offer" = "Classify this column"))]
    text: Option<String>,
    /// Below this confidence, the category is left empty. Changing it costs nothing.
    #[serde(default)]
    #[schemars(title = "Least confidence", range(min = 0, max = 1), extend("x-half" = true))]
    threshold: f64,
    /// Lists every category that applies in classifications, and not only the best.
    #[serde(default)]
    #[schemars(title = "Allow several", extend("x-half" = true))]
    multiple: bool,
}

impl AiKind for Classify {
    const ABOUT: About = About {
        built_in: true,
        ..about(
            "ai.classify",
            "Classify",
            "Sorts each row into one of your categories. The built-in model can do it with no key.",
            &[Example::asking(
                "A reply that is unmistakably one category counts as it",
                r#"{ "text": "{{ row.text }}", "categories": ["Refund", { "name": "Access", "description": "Signing in" }], "runOn": "all" }"#,
                "text\nMoney back please\n",
                &[r#"{"reasoning": "It asks for money back.", "category": "refunds.", "confidence": 0.9}"#],
                "text,category,confidence,reasoning,classifications,belowThreshold\nMoney back please,Refund,0.9,It asks for money back.,\"[{\"\"category\"\":\"\"Refund\"\",\"\"confidence\"\":0.9}]\",false\n",
            )],
        )
    };

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let message = Message::about(scope, "text", "Text", self.text);
        let categories = self.categories.unwrap_or_default();
        let is_sound = categories.check(scope);
        let frame = move |inputs: &_| Ok(Arc::new(frame(categories.labels(inputs)?, self.threshold, self.multiple)));
        let fields = [
            ("category", Text),
            ("confidence", Number),
            ("reasoning", Text),
            ("classifications", Json),
            (BELOW_THRESHOLD, Boolean),
        ];
        Some(Brief::framed_by(message.filter(|_| is_sound), frame).with_fields(&fields))
    }
}

fn frame(labels: Vec<Label>, threshold: f64, multiple: bool) -> Frame {
    let task = match multiple {
        true => "List every category that applies to the text, the best first, and no other.",
        false => "Choose the one category that best fits the text. Where several fit, take the most specific.",
    };
    let instructions = format!(
        "{task} Go by what the text is about and what its writer wants, and not by single words. Where none really fits, give the \
         nearest with a low confidence.\n\nThe categories:\n{}",
        labels.iter().map(categories::describe).collect::<Vec<_>>().join("\n")
    );
    let names: Vec<String> = labels.iter().map(|label| label.name.clone()).collect();
    let name = one_of(names.iter().map(String::as_str));
    let pick = match multiple {
        true => Pick {
            of_cell: |ranked| ranked.as_array().into_iter().flatten().map(|entry| entry["category"].clone()).collect(),
            ..Pick::new("classifications", list(name.clone()))
        },
        false => Pick::new("category", name.clone()),
    };
    let one = [("category", name), ("confidence", confidence())];
    let schema = match multiple {
        true => object([("reasoning", reasoning()), ("classifications", list(object(one)))]),
        false => object([("reasoning", reasoning())].into_iter().chain(one)),
    };
    let choices = Choices::new(labels, names, move |ranked, reasoning| {
        let matches = ranked
            .iter()
            .enumerate()
            .filter(|(place, (_, probability))| *place == 0 || multiple && *probability >= LEAST_MATCH);
        let matches: Value =
            matches.map(|(_, (name, probability))| json!({ "category": name, "confidence": probability })).collect();
        json!({ "reasoning": reasoning, "classifications": matches })
    });
    let frame = Frame::new(instructions, AnswerForm::built(schema, &[]))
        .picking(Pick { rule: threshold.into(), ..pick })
        .read_by(move |reply, _| Ok(Some(columns(&reply, threshold, multiple))));
    Frame { choices: Some(choices), ..frame }
}

fn columns(reply: &Value, threshold: f64, multiple: bool) -> Value {
    let stated = reply["classifications"].as_array().filter(|_| multiple || reply.get("category").is_none());
    let pair = |entry: &Value| match entry {
        // A person or a cascade's classifier names the categories, with one confidence for them all.
        Value::String(_) => (entry.clone(), reply["confidence"].as_f64().unwrap_or(1.0)),
        _ => (entry["category"].clone(), entry["confidence"].as_f64().unwrap_or(0.0)),
    };
    let mut ranked: Vec<_> = stated.map_or_else(|| vec![pair(reply)], |entries| entries.iter().map(pair).collect());
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = ranked.first().cloned();
    let is_sure = best.as_ref().is_some_and(|(_, confidence)| *confidence >= threshold);
    // The best guess stays on show however weak it is.
    let mut seen = Vec::new();
    ranked.retain(|(category, confidence)| {
        let is_kept = seen.is_empty() || *confidence >= threshold && !seen.contains(category);
        seen.push(category.clone());
        is_kept
    });
    json!({
        "category": best.as_ref().filter(|_| is_sure).map(|(category, _)| category),
        "confidence": best.as_ref().map(|(_, confidence)| confidence),
        "reasoning": reply["reasoning"],
        "classifications": ranked.iter().map(|(category, confidence)| json!({ "category": category, "confidence": confidence })).collect::<Value>(),
        BELOW_THRESHOLD: !is_sure,
    })
}
