mod guarantee;
mod public_data;
mod simulation;

#[allow(dead_code)]
#[path = "../../../embed/tests/model/models.rs"]
mod models;
