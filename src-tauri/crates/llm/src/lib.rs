//! One request and reply type for every model provider. An adapter in `wire` only translates.

mod client;
mod endpoint;
mod fault;
mod limiter;
mod pricing;
mod reply;
mod request;
mod schema;
mod secret;
mod usd;
mod wire;

pub use client::Client;
pub use endpoint::{BadUrl, Endpoint, ProviderKind};
pub use fault::{Fault, FaultKind};
pub use limiter::{Limiter, Permit};
pub use pricing::{Price, Pricing};
pub use reply::{Reply, Stop, ToolCall, Usage};
pub use request::{ANSWER_TOOL, Message, Output, Request};
pub use schema::Schema;
pub use secret::Secret;
pub use usd::Usd;
