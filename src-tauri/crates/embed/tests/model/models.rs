use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::{env, thread};

use rowmill_embed::{Classifier, Embedder, Label, Variant, download, is_present};

pub const FILES: [&str; 4] = ["config.json", "sentence_bert_config.json", "tokenizer.json", "model.safetensors"];

pub static ENGLISH: LazyLock<Arc<Embedder>> = LazyLock::new(|| load(Variant::Default));
pub static MULTILINGUAL: LazyLock<Arc<Embedder>> = LazyLock::new(|| load(Variant::Multilingual));

fn load(variant: Variant) -> Arc<Embedder> {
    Arc::new(Embedder::load(&folder(variant)).unwrap())
}

pub fn folder(variant: Variant) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty());
    let cache = cache.map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let folder = cache.join("rowmill-tests").join(variant.name());
    if !is_present(&folder) {
        let fetch = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(download(variant, &folder, |_, _| {}))
        };
        // On a thread of its own, because the caller may be inside a runtime.
        thread::scope(|scope| scope.spawn(fetch).join()).unwrap().unwrap();
    }
    folder
}

pub fn named(name: &str) -> Label {
    Label { name: name.to_owned(), ..Label::default() }
}

pub fn by_names(embedder: &Arc<Embedder>, names: &[&str]) -> Classifier {
    Classifier::new(embedder.clone(), &names.iter().copied().map(named).collect::<Vec<_>>()).unwrap()
}

/// Each text's likeliest label, by its index, and that label's probability.
pub fn best(classifier: &Classifier, texts: &[&str]) -> Vec<(usize, f32)> {
    let best = |row: Vec<f32>| row.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    classifier.classify(texts).into_iter().map(|row| best(row.unwrap())).collect()
}
