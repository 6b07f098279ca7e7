//! Taking posts from programs on this computer. A post is in the library before it is acknowledged.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::token;
use crate::background::blocking;
use crate::store::{Trigger, WorkflowId};
use crate::trigger::{Cue, rows_of_post};
use crate::{Engine, Error, keys};

const MAX_BYTES: usize = 1_000_000;
/// For each workflow.
const MAX_QUEUED: usize = 10_000;
const MINUTE: Duration = Duration::from_secs(60);
/// A browser adds one of these to whatever a page sends, and lets no page remove it. Node's `fetch` sends Sec-Fetch-Mode.
const MARKS_OF_A_PAGE: [&str; 3] = ["origin", "sec-fetch-site", "sec-fetch-dest"];

pub fn address(port: u16, workflow: WorkflowId) -> String {
    format!("http://{}:{port}/hooks/{}", Ipv4Addr::LOCALHOST, workflow.identity())
}

/// A listener for each port that a webhook is on.
pub struct Webhooks {
    door: Arc<Door>,
    /// Dropping a set ends its task.
    listeners: HashMap<u16, JoinSet<std::io::Result<()>>>,
}

struct Door {
    engine: Engine,
    arrivals: Arc<Notify>,
    /// When each workflow's current minute began, and its posts since.
    minutes: Mutex<HashMap<WorkflowId, (Instant, u32)>>,
}

impl Webhooks {
    pub fn new(engine: Engine, arrivals: Arc<Notify>) -> Webhooks {
        Webhooks { door: Arc::new(Door { engine, arrivals, minutes: Mutex::default() }), listeners: HashMap::new() }
    }

    /// Listens for these triggers, and no others.
    pub async fn serve(&mut self, triggers: &[Trigger]) -> crate::Result<()> {
        let hooks = triggers.iter().filter(|trigger| matches!(trigger.cue, Cue::Post { .. }));
        let hooks: Vec<_> = hooks.filter_map(|trigger| Some((trigger, trigger.port?))).collect();
        self.listeners.retain(|port, _| hooks.iter().any(|(_, wanted)| wanted == port));
        for (trigger, port) in hooks {
            let obstacle = self.listen(port).await.err().map(|error| format!("Port {port} cannot be used: {error}."));
            self.door.engine.store().note_obstacle(trigger, obstacle)?;
        }
        Ok(())
    }

    async fn listen(&mut self, port: u16) -> std::io::Result<()> {
        if !self.listeners.contains_key(&port) {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
            let router = Router::new().fallback(receive).with_state((self.door.clone(), port));
            self.listeners.entry(port).or_default().spawn(axum::serve(listener, router).into_future());
        }
        Ok(())
    }
}

struct Refusal {
    status: StatusCode,
    message: String,
    retry_after: Option<Duration>,
}

fn refuse<T>(status: StatusCode, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, message: message.into(), retry_after: None })
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal { status: StatusCode::SERVICE_UNAVAILABLE, message: error.to_string(), retry_after: Some(MINUTE) }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after.map(|wait| [(header::RETRY_AFTER, wait.as_secs().max(1).to_string())]);
        (self.status, retry_after, Json(json!({ "error": self.message }))).into_response()
    }
}

async fn receive(State((door, port)): State<(Arc<Door>, u16)>, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    if !is_from_a_local_program(&head.headers, port) {
        return refuse(StatusCode::FORBIDDEN, "Only programs on this computer may post here, and no web page.");
    } else if head.method != Method::POST {
        return refuse(StatusCode::METHOD_NOT_ALLOWED, "Send a POST.");
    }
    let offered = head.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token =
        offered.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, token)| token.trim());
    let id = head.uri.path().strip_prefix("/hooks/").and_then(|id| serde_json::from_str(id).ok());
    let (token, gate) = (token.to_owned(), door.clone());
    let (workflow, token) = blocking(move || gate.admit(id, port, &token).map(|workflow| (workflow, token))).await?;

    let Ok(Ok(bytes)) = tokio::time::timeout(MINUTE, axum::body::to_bytes(body, MAX_BYTES)).await else {
        let limits = format!("A post may hold at most {} MB, and must arrive within a minute.", MAX_BYTES / 1_000_000);
        return refuse(StatusCode::PAYLOAD_TOO_LARGE, limits);
    };
    let Ok(text) = std::str::from_utf8(&bytes) else {
        return refuse(StatusCode::BAD_REQUEST, "The post must be JSON in UTF-8.");
    };
    let text = text.trim_start_matches('\u{feff}').replace(&token, keys::REMOVED);
    let rows = blocking(move || door.keep(workflow, text)).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "accepted": true, "rows": rows }))).into_response())
}

/// A page whose own name has been pointed at this computer is told by its Host.
fn is_from_a_local_program(headers: &HeaderMap, port: u16) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_local = ["127.0.0.1", "localhost"].iter().any(|name| host.eq_ignore_ascii_case(&format!("{name}:{port}")));
    is_local && !MARKS_OF_A_PAGE.iter().any(|mark| headers.contains_key(*mark))
}

impl Door {
    /// Without the token, a sender learns nothing of which webhooks there are, and uses up none of their rate.
    fn admit(&self, id: Option<WorkflowId>, port: u16, token: &str) -> Result<WorkflowId, Refusal> {
        let trigger = id.map(|id| self.engine.store().trigger(id)).transpose()?.flatten();
        let is_own = |trigger: &Trigger| trigger.token_hash.is_some_and(|known| token::matches(token, &known));
        match trigger.filter(is_own) {
            Some(Trigger { workflow, is_on: true, cue: Cue::Post { per_minute }, port: own, .. })
                if own == Some(port) =>
            {
                self.count(workflow, per_minute).map(|()| workflow)
            }
            Some(_) => refuse(StatusCode::NOT_FOUND, "This webhook is switched off."),
            None => {
                refuse(StatusCode::UNAUTHORIZED, "Send the webhook's token in the header Authorization: Bearer TOKEN.")
            }
        }
    }

    fn count(&self, workflow: WorkflowId, per_minute: u32) -> Result<(), Refusal> {
        let mut minutes = self.minutes.lock();
        minutes.retain(|_, (began, _)| began.elapsed() < MINUTE);
        let (began, posts) = minutes.entry(workflow).or_insert((Instant::now(), 0));
        if *posts >= per_minute {
            let message = format!("This webhook takes at most {per_minute} posts a minute.");
            let retry_after = Some(MINUTE.saturating_sub(began.elapsed()));
            return Err(Refusal { status: StatusCode::TOO_MANY_REQUESTS, message, retry_after });
        }
        *posts += 1;
        Ok(())
    }

    /// Returns how many rows the post has.
    fn keep(&self, workflow: WorkflowId, body: String) -> Result<usize, Refusal> {
        let rows = rows_of_post(&body, "").or_else(|fault| refuse(StatusCode::BAD_REQUEST, fault))?.len();
        if !self.engine.store().fire_post(workflow, body, MAX_QUEUED)? {
            return Err(Error::Refused(format!("{MAX_QUEUED} posts are waiting for their runs already.")).into());
        }
        self.arrivals.notify_one();
        Ok(rows)
    }
}
