use std::time::Duration;

use reqwest::{Client, Response, StatusCode, Url};

use crate::Error;
use crate::variant::Release;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Limits a silence, not the whole download, which may rightly take an hour.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// One model's repository, on Hugging Face or a mirror.
pub(super) struct Hub {
    http: Client,
    endpoint: String,
    /// Messages name the host alone, since a mirror's address may hold a password.
    host: String,
    release: &'static Release,
}

impl Hub {
    pub fn new(endpoint: &str, release: &'static Release) -> Result<Hub, Error> {
        let host = Url::parse(endpoint).ok().and_then(|url| url.host_str().map(str::to_owned)).ok_or_else(|| {
            Error::Download { host: "HF_ENDPOINT".to_owned(), reason: "it is not a web address".to_owned() }
        })?;
        let http = Client::builder()
            .user_agent(concat!("rowmill/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT)
            .build()
            .map_err(|error| Error::Download { host: host.clone(), reason: root_cause(&error) })?;
        Ok(Hub { http, endpoint: endpoint.trim_end_matches('/').to_owned(), host, release })
    }

    pub async fn get(&self, name: &str) -> Result<Response, Error> {
        let mut response = self.get_at(self.release.commit, name).await?;
        if response.status() == StatusCode::NOT_FOUND {
            // Some mirrors keep only the main branch. The checksum decides whether its file will do.
            response = self.get_at("main", name).await?;
        }
        match response.status() {
            status if status.is_success() => Ok(response),
            status => Err(self.failed(format!("it answered {status} for {name}"))),
        }
    }

    pub fn failed(&self, reason: String) -> Error {
        Error::Download { host: self.host.clone(), reason }
    }

    pub fn lost(&self, error: &reqwest::Error) -> Error {
        let what = if error.is_connect() { "it cannot be reached" } else { "the connection was lost" };
        self.failed(format!("{what} ({})", root_cause(error)))
    }

    async fn get_at(&self, revision: &str, name: &str) -> Result<Response, Error> {
        let url = format!("{}/{}/resolve/{revision}/{name}", self.endpoint, self.release.repository);
        self.http.get(url).send().await.map_err(|error| self.lost(&error))
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
