//! A web site on loopback that does what a test tells it to.

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, Method, Uri};
use parking_lot::Mutex;

use crate::Response;
use crate::server::Server;

/// A request, as the site received it.
#[derive(Debug, Clone)]
pub struct Visit {
    /// Its place in the order of arrival, from 0.
    pub number: usize,
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub body: String,
    headers: HeaderMap,
}

impl Visit {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub struct Site {
    /// The address and the port.
    pub host: String,
    pub url: String,
    visits: Arc<Mutex<Vec<Visit>>>,
    _server: Server,
}

impl Site {
    pub fn start(script: impl Fn(&Visit) -> Response + Send + Sync + 'static) -> Site {
        let (script, visits) = (Arc::new(script), Arc::new(Mutex::new(Vec::new())));
        let log = visits.clone();
        let answer = move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let mut log = log.lock();
            let visit = Visit { number: log.len(), method: method.to_string(), target: uri.to_string(), body, headers };
            let response = script(&visit);
            log.push(visit);
            async move {
                response.wait().await;
                response.into_http()
            }
        };
        let server = Server::start(Router::new().fallback(answer));
        Site { host: server.address.to_string(), url: format!("http://{}", server.address), visits, _server: server }
    }

    /// Every visit so far, in order of arrival.
    pub fn visits(&self) -> Vec<Visit> {
        self.visits.lock().clone()
    }

    pub fn count(&self) -> usize {
        self.visits.lock().len()
    }
}
