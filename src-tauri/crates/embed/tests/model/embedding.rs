use rowmill_embed::{Embedder, Error, MAX_CHARACTERS};

use crate::models::{ENGLISH, MULTILINGUAL};

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32]) {
    assert_eq!(actual.len(), expected.len());
    assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-5), "{actual:?} is not {expected:?}");
}

/// `expected` is every 64th value that ONNX Runtime 1.32 gives, from the repository's `onnx/model.onnx`.
#[track_caller]
fn assert_matches_reference(embedder: &Embedder, text: &str, expected: [f32; 6]) {
    let vector = embedder.embed(&[text]).unwrap().remove(0);
    assert_close(&vector.into_iter().step_by(64).collect::<Vec<_>>(), &expected);
}

#[test]
fn vectors_are_those_that_onnx_runtime_gives() {
    let check = |text, expected| assert_matches_reference(&ENGLISH, text, expected);
    check("My card has not arrived yet.", [-0.04362, -0.09359, -0.0474, 0.01511, -0.07873, 0.02934]);
    check("Café prices rose 12% in Zürich!", [0.06257, 0.05959, -0.07624, -0.06643, 0.0067, -0.02314]);
}

#[test]
#[ignore = "downloads 480 MB"]
fn multilingual_vectors_are_those_that_onnx_runtime_gives() {
    let check = |text, expected| assert_matches_reference(&MULTILINGUAL, text, expected);
    check("Meine Karte ist noch nicht angekommen.", [0.01766, -0.07754, -0.0236, 0.06299, -0.02187, 0.07005]);
    check("カードがまだ届きません。", [0.00168, -0.08962, -0.00893, 0.00664, -0.02672, 0.07188]);
}

#[test]
fn any_text_gets_a_vector_of_unit_length() {
    let (one_word, many_words) = ("x".repeat(5_000), "word ".repeat(600));
    let texts = ["", " \n", "\0", "🙂🙂", "[SEP] [PAD]", "مرحبا", "\u{301}", &one_word, &many_words];
    let vectors = ENGLISH.embed(&texts).unwrap();
    assert_eq!(vectors.len(), texts.len());
    for vector in vectors {
        assert_close(&[dot(&vector, &vector)], &[1.0]);
    }
}

#[test]
fn no_texts_give_no_vectors() {
    assert_eq!(ENGLISH.embed(&[]), Ok(Vec::new()));
}

#[test]
fn a_vector_does_not_depend_on_its_batch() {
    let texts: Vec<_> = (0..24).map(|row| format!("Order {row} is late. ").repeat(row * 7 % 60)).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    for (text, in_batch) in texts.iter().zip(ENGLISH.embed(&texts).unwrap()) {
        assert_close(&in_batch, &ENGLISH.embed(&[text]).unwrap()[0]);
    }
}

#[test]
fn the_end_of_a_text_longer_than_the_window_counts() {
    let start = "The meeting about the budget was moved to Tuesday. ".repeat(60);
    let whole = start.clone() + &"Penguins dive for fish under the Antarctic ice. ".repeat(30);
    let vectors = ENGLISH.embed(&["penguins", &start, &whole]).unwrap();
    assert!(dot(&vectors[0], &vectors[2]) > dot(&vectors[0], &vectors[1]) + 0.15);
}

#[test]
fn a_text_over_the_limit_fails_alone_and_says_why() {
    let at_limit = "é".repeat(MAX_CHARACTERS);
    let over = format!("{at_limit}!");
    let results = ENGLISH.embed_each(&[&at_limit, &over, "after"]);
    assert!(results[0].is_ok());
    assert_eq!(
        results[1].as_ref().unwrap_err().to_string(),
        "the text has 100001 characters, and the built-in model reads at most 100000"
    );
    assert_close(results[2].as_ref().unwrap(), &ENGLISH.embed(&["after"]).unwrap()[0]);
    assert!(matches!(ENGLISH.embed(&["before", &over]), Err(Error::TooLong { .. })));
}
