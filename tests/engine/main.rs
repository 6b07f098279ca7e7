//! Tests through the `Engine`, as the editor uses it.

mod agents;
mod assistant;
mod cascade;
mod compare;
mod corrections;
mod documents;
mod economy;
mod editor;
mod generated;
mod inbox;
mod knowledge;
mod library;
#[path = "../cli/model_cache.rs"]
mod model_cache;
mod previews;
mod records;
mod sharing;
mod storage;
mod templates;
mod tests_in_place;
mod triggers;
mod versions;
mod views;
mod web;
