//! Whether an answer is right.

use regex::Regex;
use rowmill_table::{Column, ColumnType, Value};

use crate::ai::{ScoredField, same_label};
use crate::workflow::Rule;

impl ScoredField {
    /// The one spelling of `text` under which labels and answers are shown, and put into classes.
    pub fn spell(&self, text: &str) -> String {
        if !self.is_list {
            return self.spell_one(text);
        }
        let is_gap = |c| matches!(c, '\n' | ';') || c == ',' && !self.choices.is_empty() && !self.has_comma();
        let mut items: Vec<_> =
            text.split(is_gap).map(|item| self.spell_one(item)).filter(|it| !it.is_empty()).collect();
        items.sort_by_key(|item| fold(item));
        items.dedup();
        items.join("; ")
    }

    fn has_comma(&self) -> bool {
        self.choices.iter().any(|choice| choice.contains(','))
    }

    fn spell_one(&self, text: &str) -> String {
        let text = text.trim();
        let alike: Vec<_> = self.choices.iter().filter(|choice| same_label(choice, text)).collect();
        match (self.kind, text.to_lowercase().as_str()) {
            (ColumnType::Boolean, "true" | "yes" | "y" | "1") => "Yes".to_owned(),
            (ColumnType::Boolean, "false" | "no" | "n" | "0") => "No".to_owned(),
            // A whole number may have more digits than a double.
            (ColumnType::Number, _) if text.parse::<i128>().is_err() => {
                text.parse::<f64>().map_or(text.to_owned(), |number| number.to_string())
            }
            _ if alike.len() == 1 && !self.choices.iter().any(|choice| choice == text) => alike[0].clone(),
            _ => text.to_owned(),
        }
    }

    /// The label in a cell, with a number or a date read as its column spells them. None for an empty cell.
    pub fn label_in(&self, column: &Column, row: usize) -> Option<String> {
        let text = match (self.kind, column.value(row)) {
            (ColumnType::Number, Value::Int(whole)) => whole.to_string(),
            (ColumnType::Number, Value::Float(number)) => number.to_string(),
            (ColumnType::Date, Value::Date(_)) => column.iso_date(row)?,
            _ => column.cell(row).flat_text().into_owned(),
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }
}

/// Letter case and spacing make no answer wrong.
pub fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Rule {
    pub(crate) fn needs_labels(&self) -> bool {
        match self {
            Rule::Equals => true,
            Rule::Contains { text: own } | Rule::Regex { pattern: own } => own.is_empty(),
            Rule::Judge { .. } => false,
        }
    }
}

/// A rule, made ready for one row.
#[derive(Clone)]
pub enum Marker {
    Equals(String),
    Contains(String),
    Matches(Regex),
    Judged,
}

impl Marker {
    /// None where the rule needs a label and there is none. Fails on a pattern that cannot be read.
    pub fn new(rule: &Rule, label: Option<&str>) -> Result<Option<Marker>, String> {
        let or_label = |own: &str| Some(own).filter(|own| !own.is_empty()).or(label).map(str::to_owned);
        Ok(match rule {
            Rule::Equals => label.map(fold).map(Marker::Equals),
            Rule::Contains { text } => or_label(text).map(|text| Marker::Contains(fold(&text))),
            Rule::Regex { pattern } => {
                or_label(pattern).map(|pattern| compile(&pattern)).transpose()?.map(Marker::Matches)
            }
            Rule::Judge { .. } => Some(Marker::Judged),
        })
    }

    /// `judged` is what the judge said, if it has.
    pub fn mark(&self, answer: &str, judged: Option<bool>) -> Option<bool> {
        match self {
            Marker::Equals(label) => Some(fold(answer) == *label),
            // Any text holds the empty one, and an empty label means that there is nothing to find.
            Marker::Contains(text) if text.is_empty() => Some(answer.is_empty()),
            Marker::Contains(text) => Some(fold(answer).contains(text)),
            Marker::Matches(pattern) => Some(pattern.is_match(answer)),
            Marker::Judged => judged,
        }
    }
}

fn compile(pattern: &str) -> Result<Regex, String> {
    Regex::new(if pattern.is_empty() { "^$" } else { pattern }).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("The pattern {pattern} cannot be read: {}.", cause.trim_end_matches('.'))
    })
}
