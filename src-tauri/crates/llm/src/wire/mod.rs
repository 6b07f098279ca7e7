//! An adapter for each wire format.

pub mod chat;
