//! The HTTP layer that nodes and scripts share.
//!
//! A [`Request`] only mentions secrets. A [`Client`] holds it to the node's [`Grant`] at every hop, fills
//! the secrets in for the hosts that they are bound to, and scrubs them from what comes back.

mod client;
mod encode;
mod grant;
mod host;
pub(crate) mod mention;
mod message;
mod paging;
mod secret;
mod step;

pub(crate) use client::{Client, Fault, Manners};
pub(crate) use encode::{BodyFormat, RequestTemplate, for_url};
pub(crate) use grant::Reaches;
pub(crate) use host::is_local;
pub(crate) use message::{Method, Request, Response, excerpt};
pub(crate) use paging::{Pages, Paging};
pub use secret::NamedSecret;
pub(crate) use secret::StoredSecret;
pub(crate) use step::{HttpStep, Keep};
