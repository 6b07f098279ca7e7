//! One request and reply type for every model provider. An adapter in `wire` only translates.

mod attachment;
mod batch;
mod catalogue;
mod client;
mod concessions;
mod endpoint;
mod fault;
mod headers;
mod http;
mod kind;
mod limiter;
mod pricing;
mod refusal;
mod reply;
mod request;
mod schema;
mod secret;
mod usd;
mod wire;
mod worst_case;

pub use attachment::Attachment;
pub use batch::{BatchState, Batches, Closing, Draft, Sighting};
pub use catalogue::Catalogue;
pub use client::Client;
pub use endpoint::{BadUrl, Endpoint};
pub use fault::{Fault, FaultKind};
pub use kind::ProviderKind;
pub use limiter::{Limiter, Permit};
pub use pricing::{ListedModel, Price, Pricing, Tariff};
pub use reply::{Reply, Source, Stop, ToolCall, Usage};
pub use request::{ANSWER_TOOL, Message, Output, Request, Tool};
pub use schema::Schema;
pub use secret::Secret;
pub use usd::Usd;
