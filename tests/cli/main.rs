//! Tests through the `rowmill` command, against the scripted provider.

mod ai_kinds;
mod bad_input;
mod branches;
mod composition;
mod desk;
mod documents;
mod examples;
mod failures;
mod files;
mod keys;
#[cfg(target_os = "linux")]
mod limits;
mod money;
mod prompts;
mod providers;
mod reading;
mod real_models;
mod replies;
mod reuse;
mod survival;
mod tables;
#[cfg(unix)]
mod templates;
#[cfg(target_os = "linux")]
mod workbooks;
