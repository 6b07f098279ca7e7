//! A mirror of Hugging Face on the loopback address, which serves the real default model.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use axum::Router;
use axum::body::Body;
use axum::extract::Path as UrlPath;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use futures::{StreamExt, stream};
use rowmill_embed::{Error, Variant, download_from};
use tokio::net::TcpListener;

use crate::models;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    None,
    OnlyMainBranch,
    Refuses,
    ChangesAByte,
    SendsTooLittle,
    NeverEnds,
    HangsUp,
    Stalls,
}

pub struct Mirror {
    endpoint: String,
    served: Arc<Mutex<Vec<String>>>,
}

impl Mirror {
    pub async fn start(quirk: Quirk) -> Mirror {
        let source = models::folder(Variant::Default);
        let served = Arc::new(Mutex::new(Vec::new()));
        let log = served.clone();
        // Like the real one, it redirects to where the files are stored.
        let resolve = move |UrlPath((revision, name)): UrlPath<(String, String)>| async move {
            if quirk == Quirk::OnlyMainBranch && revision != "main" {
                return Err(StatusCode::NOT_FOUND);
            }
            Ok(Redirect::temporary(&format!("/storage/{name}")))
        };
        let storage = move |UrlPath(name): UrlPath<String>| async move {
            log.lock().unwrap().push(name.clone());
            let bytes = fs::read(source.join(&name)).unwrap();
            if name == "model.safetensors" { send_weights(bytes, quirk) } else { bytes.into_response() }
        };
        let router = Router::new()
            .route("/sentence-transformers/all-MiniLM-L6-v2/resolve/{revision}/{name}", get(resolve))
            .route("/storage/{name}", get(storage));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        Mirror { endpoint, served }
    }

    pub async fn download(&self, folder: &Path, progress: impl FnMut(u64, u64) + Send) -> Result<(), Error> {
        download_from(&self.endpoint, Variant::Default, folder, progress).await
    }

    pub fn served(&self) -> Vec<String> {
        self.served.lock().unwrap().clone()
    }
}

fn send_weights(mut bytes: Vec<u8>, quirk: Quirk) -> Response {
    let start = stream::iter([io::Result::Ok(bytes[..2_000_000].to_vec())]);
    let body = match quirk {
        Quirk::None | Quirk::OnlyMainBranch => Body::from(bytes),
        Quirk::Refuses => return StatusCode::SERVICE_UNAVAILABLE.into_response(),
        Quirk::ChangesAByte => {
            bytes[50_000_000] ^= 1;
            Body::from(bytes)
        }
        Quirk::SendsTooLittle => Body::from_stream(start),
        Quirk::NeverEnds => Body::from_stream(stream::repeat_with(|| io::Result::Ok(vec![0; 1_000_000]))),
        Quirk::HangsUp => Body::from_stream(start.chain(stream::iter([Err(io::ErrorKind::BrokenPipe.into())]))),
        Quirk::Stalls => Body::from_stream(start.chain(stream::pending())),
    };
    body.into_response()
}
