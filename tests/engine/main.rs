//! Tests through the `Engine`, as the editor uses it.

mod corrections;
mod documents;
mod editor;
mod generated;
mod library;
mod previews;
mod templates;
mod tests_in_place;
mod views;
mod web;
