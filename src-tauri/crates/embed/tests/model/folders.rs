use std::fs;

use rowmill_embed::{Embedder, Error, Variant, is_present};
use tempfile::TempDir;

use crate::models::{self, ENGLISH, FILES};

fn copy_of_model() -> TempDir {
    let copy = TempDir::new().unwrap();
    for name in FILES {
        fs::copy(models::folder(Variant::Default).join(name), copy.path().join(name)).unwrap();
    }
    copy
}

#[test]
fn variants_are_stored_under_their_names() {
    for variant in Variant::ALL {
        assert_eq!(serde_json::to_value(variant).unwrap(), variant.name());
    }
}

#[cfg(unix)]
#[test]
fn a_snapshot_made_of_links_loads() {
    let snapshot = TempDir::new().unwrap();
    for name in FILES {
        std::os::unix::fs::symlink(models::folder(Variant::Default).join(name), snapshot.path().join(name)).unwrap();
    }
    assert!(is_present(snapshot.path()));
    assert_eq!(Embedder::load(snapshot.path()).unwrap().embed(&["hello"]), ENGLISH.embed(&["hello"]));
}

#[test]
fn the_files_that_a_folder_lacks_are_named() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("config.json"), "{}").unwrap();
    assert!(!is_present(folder.path()));
    let message = Embedder::load(folder.path()).err().unwrap().to_string();
    assert!(message.ends_with("it lacks sentence_bert_config.json, tokenizer.json, model.safetensors"), "{message}");
}

#[test]
fn a_file_that_is_cut_short_or_is_something_else_is_named() {
    let folder = copy_of_model();
    for name in FILES {
        let path = folder.path().join(name);
        let whole = fs::read(&path).unwrap();
        for damaged in [&whole[..whole.len() / 2], b"", b"version https://git-lfs.github.com/spec/v1\n"] {
            fs::write(&path, damaged).unwrap();
            let error = Embedder::load(folder.path()).err().unwrap();
            assert!(matches!(&error, Error::Unusable { path: named, .. } if *named == path), "{error}");
        }
        fs::write(&path, whole).unwrap();
    }
}

#[test]
fn a_configuration_that_does_not_fit_is_refused() {
    let folder = copy_of_model();
    let path = folder.path().join("config.json");
    let config = fs::read_to_string(&path).unwrap();
    for (from, to, reason) in [
        (r#""bert""#, r#""mpnet""#, "another kind of model"),
        (r#"heads": 12"#, r#"heads": 0"#, "num_attention_heads"),
        (r#"layers": 6"#, r#"layers": 12"#, "it has no encoder.layer."),
        (r#"size": 30522"#, r#"size": 250037"#, "it has no embeddings.word_embeddings.weight"),
    ] {
        fs::write(&path, config.replace(from, to)).unwrap();
        let message = Embedder::load(folder.path()).err().unwrap().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn weights_that_are_lost_after_loading_fail_the_texts() {
    let folder = copy_of_model();
    let embedder = Embedder::load(folder.path()).unwrap();
    fs::write(folder.path().join("model.safetensors"), "").unwrap();
    assert!(matches!(embedder.embed(&["hello"]), Err(Error::Unusable { .. })));
}
