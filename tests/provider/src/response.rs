use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::watch;

use crate::dialect::Dialect;

/// What the provider sends back, and when.
#[derive(Debug, Clone)]
pub struct Response {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    delay: Duration,
    gate: Option<watch::Receiver<bool>>,
}

impl Response {
    pub fn raw(status: u16, body: impl Into<Vec<u8>>) -> Response {
        Response { status, headers: Vec::new(), body: body.into(), delay: Duration::ZERO, gate: None }
    }

    pub fn json(body: Value) -> Response {
        Response::raw(200, body.to_string())
    }

    pub fn error(status: u16, code: &str, message: &str) -> Response {
        Response::raw(status, json!({ "error": { "code": code, "message": message } }).to_string())
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Response {
        self.headers.push((name, value.to_string()));
        self
    }

    /// Changes a field of the JSON body, such as `usage` or `model`.
    pub fn with(self, field: &str, value: Value) -> Response {
        let mut body: Value = serde_json::from_slice(&self.body).expect("the body is JSON");
        body[field] = value;
        Response { body: body.to_string().into(), ..self }
    }

    pub fn after_ms(self, milliseconds: u64) -> Response {
        Response { delay: Duration::from_millis(milliseconds), ..self }
    }

    /// Holds the response back until `gate` is true.
    pub fn when_open(self, gate: &watch::Receiver<bool>) -> Response {
        Response { gate: Some(gate.clone()), ..self }
    }

    pub(crate) fn in_dialect(self, dialect: Dialect) -> Response {
        match self.parts() {
            (200, chat) => Response { body: dialect.reply(&chat).to_string().into(), ..self },
            _ => self,
        }
    }

    pub(crate) fn parts(&self) -> (u16, Value) {
        (self.status, serde_json::from_slice(&self.body).unwrap_or_default())
    }

    pub(crate) async fn wait(&self) {
        if let Some(mut gate) = self.gate.clone() {
            gate.wait_for(|is_open| *is_open).await.ok();
        }
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
    }

    pub(crate) fn into_http(self) -> axum::response::Response {
        let mut builder = axum::response::Response::builder().status(self.status);
        if self.headers.iter().all(|(name, _)| *name != "content-type") {
            builder = builder.header("content-type", "application/json");
        }
        let builder = self.headers.into_iter().fold(builder, |builder, (name, value)| builder.header(name, value));
        builder.body(self.body.into()).expect("the response is well formed")
    }
}
