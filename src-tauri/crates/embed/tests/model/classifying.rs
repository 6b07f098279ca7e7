use rowmill_embed::{Classifier, Error, Label, MAX_CHARACTERS};

use crate::models::{ENGLISH, MULTILINGUAL, best, by_names, named};

const THRESHOLD: f32 = 0.7;
const TOPICS: [&str; 3] = ["billing_problem", "lateDelivery", "Password reset"];

#[track_caller]
fn assert_sure_of_each_label_in_turn(classifier: &Classifier, texts: &[&str]) {
    for (expected, (label, probability)) in best(classifier, texts).into_iter().enumerate() {
        assert!(label == expected && probability > THRESHOLD, "{}: {label} at {probability}", texts[expected]);
    }
}

#[test]
fn names_alone_sort_clear_texts_with_confidence() {
    let texts = ["I was charged twice on my last invoice.", "My parcel still has not come.", "I forgot my login."];
    assert_sure_of_each_label_in_turn(&by_names(&ENGLISH, &TOPICS), &texts);
}

#[test]
#[ignore = "downloads 480 MB"]
fn the_multilingual_model_sorts_other_languages_by_english_names() {
    let texts = ["Meine Rechnung ist falsch.", "Mi paquete llegó con retraso.", "パスワードを忘れました。"];
    assert_sure_of_each_label_in_turn(&by_names(&MULTILINGUAL, &TOPICS), &texts);
}

#[test]
fn descriptions_and_examples_give_meaning_to_codes() {
    let labels = [
        Label { description: "Questions about invoices and payments".into(), ..named("A1") },
        Label { examples: vec!["Where is my parcel?".into(), "The courier never came.".into()], ..named("A2") },
    ];
    let classifier = Classifier::new(ENGLISH.clone(), &labels).unwrap();
    assert_sure_of_each_label_in_turn(&classifier, &["How do I pay this bill?", "My package has not arrived."]);
}

#[test]
fn a_text_that_fits_no_label_is_unlikely_under_all() {
    let texts = ["Penguins dive for fish under the ice.", "Simmer the onions until golden."];
    for (_, probability) in best(&by_names(&ENGLISH, &TOPICS), &texts) {
        assert!(probability < 0.3, "{probability}");
    }
}

#[test]
fn the_only_label_is_likely_only_when_it_fits() {
    let answers = best(&by_names(&ENGLISH, &["refund request"]), &["I want my money back.", "Penguins eat fish."]);
    assert!(answers[0].1 > THRESHOLD && answers[1].1 < 0.3, "{answers:?}");
}

#[test]
fn labels_that_mean_the_same_share_the_probability() {
    let answers = best(&by_names(&ENGLISH, &["card_arrival", "cardArrival"]), &["When will my card arrive?"]);
    assert!((0.45..=0.5).contains(&answers[0].1), "{answers:?}");
}

#[test]
fn a_text_that_says_nothing_does_not_match_a_short_name() {
    let classifier = by_names(&ENGLISH, &["billing", "technical issue", "other"]);
    for (_, probability) in best(&classifier, &["", " \n", "-", "ok", "n/a", "???"]) {
        assert!(probability < 0.5, "{probability}");
    }
}

#[test]
fn a_text_over_the_limit_does_not_fail_its_neighbours() {
    let huge = "x".repeat(MAX_CHARACTERS + 1);
    let rows = by_names(&ENGLISH, &TOPICS).classify(&[&huge, "I forgot my password."]);
    assert!(matches!(rows[0], Err(Error::TooLong { .. })));
    assert!(rows[1].as_ref().unwrap()[2] > THRESHOLD);
}

#[test]
fn labels_that_cannot_be_used_are_refused_with_the_reason() {
    let refusal = |labels: &[Label]| Classifier::new(ENGLISH.clone(), labels).err().unwrap().to_string();
    assert_eq!(refusal(&[]), "there are no categories to choose from");
    assert_eq!(refusal(&[named("fine"), named(" ")]), "category 2 has no name, description or example");
    let wordy = Label { examples: vec!["x".repeat(MAX_CHARACTERS + 1)], ..named("wordy") };
    assert!(refusal(&[named("fine"), wordy]).starts_with("in the category \"wordy\", the text has 100001"));
}
