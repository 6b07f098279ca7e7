//! A Chat Completions server on loopback that does what a test tells it to. It exists only in tests.

mod call;
mod response;
mod server;
mod site;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

pub use call::Call;
pub use response::Response;
use server::Server;
pub use site::{Site, Visit};

type Script = Arc<dyn Fn(&Call) -> Response + Send + Sync>;

struct Shared {
    script: Mutex<Script>,
    key: Mutex<Option<String>>,
    published: Mutex<String>,
    calls: Mutex<Vec<Arc<Call>>>,
    in_flight: AtomicUsize,
    most_in_flight: AtomicUsize,
}

pub struct Provider {
    url: String,
    shared: Arc<Shared>,
    _server: Server,
}

impl Provider {
    /// Starts a server on a free port, on a thread of its own. It stops when this is dropped.
    pub fn start(script: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Provider {
        let (key, published, calls, in_flight, most_in_flight) = Default::default();
        let shared =
            Arc::new(Shared { script: Mutex::new(Arc::new(script)), key, published, calls, in_flight, most_in_flight });
        let routes = Router::new()
            .route("/v1/chat/completions", post(complete))
            .route("/v1/models", get(models))
            .route(
                "/v1/published",
                get(|State(shared): State<Arc<Shared>>| async move { shared.published.lock().clone() }),
            )
            .route(
                "/stats",
                get(|State(shared): State<Arc<Shared>>| async move {
                    Json(json!({ "requests": shared.calls.lock().len() }))
                }),
            )
            .layer(DefaultBodyLimit::disable())
            .with_state(shared.clone());
        let server = Server::start(routes);
        Provider { url: format!("http://{}/v1", server.address), shared, _server: server }
    }

    /// The base URL, which ends in `/v1`.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn set_script(&self, script: impl Fn(&Call) -> Response + Send + Sync + 'static) {
        *self.shared.script.lock() = Arc::new(script);
    }

    /// From now on any other key is refused, in words that quote it.
    pub fn require_key(&self, key: &str) {
        *self.shared.key.lock() = Some(key.to_owned());
    }

    /// Serves `text` at `published`, under the base URL.
    pub fn publish(&self, text: String) {
        *self.shared.published.lock() = text;
    }

    /// Every call so far, in order of arrival.
    pub fn calls(&self) -> Vec<Arc<Call>> {
        self.shared.calls.lock().clone()
    }

    pub fn count(&self) -> usize {
        self.shared.calls.lock().len()
    }

    pub fn most_in_flight(&self) -> usize {
        self.shared.most_in_flight.load(Ordering::SeqCst)
    }
}

fn key_of(headers: &HeaderMap) -> Option<String> {
    Some(headers.get("authorization")?.to_str().ok()?.strip_prefix("Bearer ")?.to_owned())
}

impl Shared {
    fn refusal(&self, key: Option<&str>) -> Option<Response> {
        let is_wrong = self.key.lock().as_deref().is_some_and(|required| key != Some(required));
        is_wrong.then(|| {
            Response::error(401, "invalid_api_key", &format!("Incorrect API key provided: {}.", key.unwrap_or("")))
        })
    }
}

async fn models(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> axum::response::Response {
    let listing = Response::raw(200, json!({ "data": [{ "id": "small" }, { "id": "large" }] }).to_string());
    shared.refusal(key_of(&headers).as_deref()).unwrap_or(listing).into_http()
}

async fn complete(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> axum::response::Response {
    let call = {
        let mut calls = shared.calls.lock();
        let call = Arc::new(Call { number: calls.len(), key: key_of(&headers), body });
        calls.push(call.clone());
        call
    };
    let script = shared.script.lock().clone();
    let response = shared.refusal(call.key.as_deref()).unwrap_or_else(|| script(&call));
    shared.most_in_flight.fetch_max(shared.in_flight.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
    response.wait().await;
    shared.in_flight.fetch_sub(1, Ordering::SeqCst);
    response.into_http()
}
