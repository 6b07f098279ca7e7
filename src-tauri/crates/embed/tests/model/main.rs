//! Tests against the real models, which are downloaded once into the user's cache.

mod accuracy;
mod classifying;
mod downloads;
mod embedding;
mod folders;
mod mirror;
mod models;
