//! The crate through its public door, against servers on loopback.

mod adapters;
mod batches;
mod faults;
mod local_models;
// Elsewhere the trusted certificates cannot be set through the environment.
#[cfg(target_os = "linux")]
mod network;
mod prices;
mod recordings;
mod schemas;
mod server;
