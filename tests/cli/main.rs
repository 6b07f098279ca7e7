//! Tests through the `rowmill` command, against the scripted provider.

mod ai_kinds;
mod bad_input;
mod branches;
mod composition;
mod desk;
mod effects;
mod examples;
mod failures;
mod files;
mod keys;
mod money;
mod prompts;
mod providers;
mod real_models;
mod replies;
mod reuse;
mod scripts;
mod secrets;
mod survival;
mod tables;
#[cfg(unix)]
mod templates;
mod web;
