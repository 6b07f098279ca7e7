//! A provider on loopback that answers from a script and keeps what it was asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rowmill_llm::{Client, Endpoint, Fault, Message, ProviderKind, Reply, Request, Schema, Secret};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

pub const KEY: &str = "sk-made/up+key-0123456789";
pub const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Clone)]
pub struct Received {
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Response {
        Response { status, headers: Vec::new(), body: body.to_string() }
    }

    pub fn error(status: u16, message: &str) -> Response {
        Response::new(status, json!({ "error": { "message": message } }))
    }

    /// The least that this kind of provider could send to say "ok". Made up.
    pub fn ok(kind: ProviderKind) -> Response {
        let body = match kind {
            ProviderKind::Openai | ProviderKind::Azure => {
                json!({ "output": [{ "type": "message", "content": [{ "text": "ok" }] }] })
            }
            ProviderKind::Anthropic => json!({ "content": [{ "type": "text", "text": "ok" }] }),
            ProviderKind::Gemini => json!({ "candidates": [{ "content": { "parts": [{ "text": "ok" }] } }] }),
            ProviderKind::Ollama => json!({ "message": { "content": "ok" } }),
            ProviderKind::Openrouter | ProviderKind::OpenaiCompatible => {
                json!({ "choices": [{ "message": { "content": "ok" } }] })
            }
        };
        Response::new(200, body)
    }

    pub fn with(mut self, name: &str, value: &str) -> Response {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub async fn write(&self, stream: &mut (impl AsyncWrite + Unpin)) {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let Response { status, body, .. } = self;
        let text =
            format!("HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}", body.len());
        stream.write_all(text.as_bytes()).await.unwrap();
        stream.flush().await.unwrap();
    }
}

impl Received {
    pub async fn read(stream: &mut (impl AsyncRead + Unpin)) -> Received {
        let mut lines = BufReader::new(stream).lines();
        let target = lines.next_line().await.unwrap().unwrap().split(' ').nth(1).unwrap().to_owned();
        let mut headers = HashMap::new();
        while let Some((name, value)) = lines.next_line().await.unwrap().unwrap().split_once(": ") {
            headers.insert(name.to_lowercase(), value.to_owned());
        }
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        lines.into_inner().read_exact(&mut body).await.unwrap();
        Received { target, headers, body: serde_json::from_slice(&body).unwrap_or_default() }
    }
}

impl Server {
    /// The last response is repeated for as long as it is asked.
    pub async fn start(script: impl Into<Vec<Response>>) -> Server {
        let (script, listener) = (script.into(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let server = Server { url: format!("http://{}", listener.local_addr().unwrap()), received: Arc::default() };
        let received = server.received.clone();
        tokio::spawn(async move {
            for response in script.iter().chain(std::iter::repeat(script.last().unwrap())) {
                let (mut stream, _) = listener.accept().await.unwrap();
                let request = Received::read(&mut stream).await;
                received.lock().unwrap().push(request);
                response.write(&mut stream).await;
            }
        });
        server
    }

    pub fn client(&self, kind: ProviderKind) -> Client {
        client(kind, &self.url)
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

pub fn client(kind: ProviderKind, url: &str) -> Client {
    Client::new(Endpoint::new(kind, url).unwrap(), Some(Secret::new(KEY))).unwrap()
}

pub fn ask(text: &str) -> Request {
    Request::new("model", vec![Message::User(text.to_owned())], 4096)
}

pub fn schema(schema: Value) -> Arc<Schema> {
    Arc::new(Schema::new(schema))
}

/// What the client makes of `response`.
pub async fn outcome(kind: ProviderKind, response: Response) -> Result<Reply, Fault> {
    Server::start([response]).await.client(kind).send(&ask("Hello"), TIMEOUT).await
}

/// What the client sends for `request`.
pub async fn sent(kind: ProviderKind, request: &Request) -> Received {
    let server = Server::start([Response::ok(kind)]).await;
    assert_eq!(server.client(kind).send(request, TIMEOUT).await.unwrap().text, "ok");
    server.received().remove(0)
}
