//! Tests through the `rowmill` command, against the scripted provider.

mod bad_input;
mod desk;
mod examples;
mod failures;
mod files;
mod keys;
mod money;
mod prompts;
mod real_models;
mod replies;
mod reuse;
mod survival;
