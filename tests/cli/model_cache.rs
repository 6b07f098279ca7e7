//! The built-in model is downloaded once for all tests.

use std::path::{Path, PathBuf};

pub fn share_models_with(home: &Path) {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let models = cache.join("rowmill-tests");
    std::fs::create_dir_all(&models).unwrap();
    std::fs::create_dir_all(home).unwrap();
    std::os::unix::fs::symlink(models, home.join("models")).unwrap();
}
