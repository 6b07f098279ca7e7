use std::path::Path;
use std::process::Command;

fn main() {
    // `cargo install --git` starts from a checkout whose pages nobody has built.
    if !Path::new("../ui/dist/index.html").exists() {
        npm(&["ci", "--no-audit", "--no-fund"]);
        npm(&["run", "build"]);
    }
    tauri_build::build();
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir("..").status();
    assert!(status.is_ok_and(|status| status.success()), "npm {arguments:?} failed. Node.js 20.19 or newer is needed.");
}
