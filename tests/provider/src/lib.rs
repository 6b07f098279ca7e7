//! A model provider on loopback that does what a test tells it to. It exists only in tests.

mod batch;
mod call;
mod dialect;
mod response;
mod server;
mod site;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

pub use batch::{Ending, Mishap};
pub use call::Call;
use dialect::Dialect;
pub use response::Response;
use server::Server;
pub use site::{Site, Visit};

type Script = Arc<dyn Fn(&Call) -> Response + Send + Sync>;

struct Shared {
    script: Mutex<Script>,
    key: Mutex<Option<String>>,
    published: Mutex<String>,
    calls: Mutex<Vec<Arc<Call>>>,
    batches: Mutex<batch::Service>,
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
        let (key, published, calls, batches, in_flight, most_in_flight) = Default::default();
        let shared = Arc::new(Shared {
            script: Mutex::new(Arc::new(script)),
            key,
            published,
            calls,
            batches,
            in_flight,
            most_in_flight,
        });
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
            .route(
                "/end-batches",
                post(|State(shared): State<Arc<Shared>>| async move { shared.end_batches(&Ending::Completed) }),
            )
            .fallback(in_other_formats)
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
    let value = ["authorization", "x-api-key", "x-goog-api-key"].into_iter().find_map(|name| headers.get(name))?;
    Some(value.to_str().ok()?.trim_start_matches("Bearer ").to_owned())
}

impl Shared {
    fn answer(&self, key: Option<String>, body: Value, is_batched: bool) -> Response {
        let call = {
            let mut calls = self.calls.lock();
            let call = Arc::new(Call { number: calls.len(), key, body, is_batched });
            calls.push(call.clone());
            call
        };
        let script = self.script.lock().clone();
        self.refusal(call.key.as_deref()).filter(|_| !is_batched).unwrap_or_else(|| script(&call))
    }

    async fn deliver(&self, response: Response) -> axum::response::Response {
        self.most_in_flight.fetch_max(self.in_flight.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        response.wait().await;
        self.in_flight.fetch_sub(1, Ordering::SeqCst);
        response.into_http()
    }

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
    shared.deliver(shared.answer(key_of(&headers), body, false)).await
}

async fn in_other_formats(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> axum::response::Response {
    let (key, path) = (key_of(&headers), uri.path().trim_start_matches("/v1/"));
    let direct = match path.strip_prefix("models/").and_then(|rest| rest.strip_suffix(":generateContent")) {
        Some(model) => Some((Dialect::Gemini, model)),
        None if path == "responses" => Some((Dialect::Openai, "")),
        None => (path == "messages").then_some((Dialect::Anthropic, "")),
    };
    let response = match direct {
        Some((dialect, model)) => {
            let body = dialect.to_chat(&serde_json::from_str(&body).unwrap_or_default(), model);
            shared.answer(key, body, false).in_dialect(dialect)
        }
        None => shared
            .refusal(key.as_deref())
            .or_else(|| batch::serve(&mut shared.batches.lock(), method == Method::POST, path, &body))
            .unwrap_or_else(|| Response::raw(404, "")),
    };
    shared.deliver(response).await
}
