//! Saying which rows a score counts, and how.

use rowmill_table::counted;

use super::{ComparedAnswer, ComparedRow, VariantResult};
use crate::ai::ScoredField;
use crate::workflow::Rule;

pub fn notes(field: &ScoredField, rule: &Rule, rows: &[ComparedRow], variants: &[VariantResult]) -> Vec<String> {
    let count = |keep: &dyn Fn(&ComparedRow) -> bool| rows.iter().filter(|row| keep(row)).count();
    let is_scored = variants.iter().any(|variant| variant.score.is_some());
    let choices: Vec<_> = field.choices.iter().map(|choice| field.spell(choice)).collect();
    let is_choice = *rule == Rule::Equals && !choices.is_empty() && !field.is_list;
    let is_stray = |label: &String| is_choice && !label.is_empty() && !choices.contains(label);
    let is_failed = |answer: &ComparedAnswer| answer.right.is_some() && answer.outcome.text().is_none();
    let is_sound = |at: usize| variants[at].problems.is_empty();
    let is_open = |row: &ComparedRow| {
        let lacks = |(at, answer): (usize, &ComparedAnswer)| answer.right.is_none() && is_sound(at);
        !row.is_example && (row.label.is_some() || !rule.needs_labels()) && row.answers.iter().enumerate().any(lacks)
    };
    let notes = [
        (count(&|row| row.is_example), "Left out, as examples in a prompt"),
        (count(&|row| rule.needs_labels() && row.label.is_none() && !row.is_example), "Left out, with no label"),
        (count(&is_open), "Left out where they are not yet run or judged"),
        (count(&|row| row.answers.iter().any(is_failed)), "Counted as wrong where they failed"),
        (
            count(&|row| row.label.as_ref().is_some_and(is_stray)),
            "Always wrong, since the label is none of the choices",
        ),
        (count(&|row| !row.is_random), "Labelled outside the random sample, which may skew the score"),
    ];
    let notes = notes.into_iter().filter(|(rows, _)| is_scored && *rows > 0);
    notes.map(|(rows, words)| format!("{words}: {}.", counted(rows, "row"))).collect()
}
