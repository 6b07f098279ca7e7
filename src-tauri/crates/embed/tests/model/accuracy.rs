//! Against public labelled data, which is kept outside the repository.

use std::collections::BTreeSet;
use std::path::Path;

use crate::models::{ENGLISH, best, by_names};

const THRESHOLD: f32 = 0.7;

struct Answer {
    right: bool,
    probability: f32,
}

fn classify_by_names(file: &str) -> Option<Vec<Answer>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data/labelled").join(file);
    if !path.exists() {
        println!("Skipped: {} is absent.", path.display());
        return None;
    }
    let rows: Vec<(String, String)> = csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    let texts: Vec<_> = rows.iter().map(|(text, _)| text.as_str()).collect();
    let names = Vec::from_iter(rows.iter().map(|(_, label)| label.as_str()).collect::<BTreeSet<_>>());
    let answers = best(&by_names(&ENGLISH, &names), &texts).into_iter().zip(&rows);
    Some(answers.map(|((best, probability), (_, label))| Answer { right: names[best] == label, probability }).collect())
}

fn share_right<'a>(answers: impl IntoIterator<Item = &'a Answer>) -> f32 {
    mean(answers.into_iter().map(|answer| f32::from(answer.right)))
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f32>() / values.len() as f32
}

fn sure(answers: &[Answer]) -> impl Iterator<Item = &Answer> {
    answers.iter().filter(|answer| answer.probability >= THRESHOLD)
}

#[test]
fn banking77_is_at_least_60_percent_right_and_its_probabilities_say_so() {
    let Some(answers) = classify_by_names("banking77.csv") else { return };
    let (right, claimed) = (share_right(&answers), mean(answers.iter().map(|answer| answer.probability)));
    assert!(right >= 0.6, "{right}");
    assert!((right - claimed).abs() < 0.05, "{right} right, {claimed} claimed");
    assert!(sure(&answers).count() > answers.len() / 3);
    assert!(share_right(sure(&answers)) > 0.8);
}

#[test]
fn sentiment_is_at_least_70_percent_right_and_seldom_sure_when_wrong() {
    let Some(answers) = classify_by_names("sentiment-sentences.csv") else { return };
    assert!(share_right(&answers) >= 0.7);
    assert!(share_right(sure(&answers)) > 0.8);
}
