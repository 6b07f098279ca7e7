//! Starting a program or contacting a server, up to the end of the protocol's greeting.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use reqwest::{Url, redirect};
use rmcp::RoleClient;
use rmcp::model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess, Transport, which_command};
use rowmill_llm::Secret;
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, Command};

use super::McpServer;
use crate::background::blocking;
use crate::web::is_local;

pub(super) type Service = RunningService<RoleClient, ClientConfig>;

/// What a program needs to find itself and the user's files, on any system. Nothing else is inherited.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL LANG TMPDIR APPDATA LOCALAPPDATA USERPROFILE USERNAME \
                         SYSTEMROOT SYSTEMDRIVE PROGRAMFILES PATHEXT COMSPEC TEMP";
const MAX_COMPLAINT_BYTES: u64 = 16_000;
const COMPLAINT_LINES: usize = 12;
const COMPLAINT_WAIT: Duration = Duration::from_secs(2);

/// Neither the service's errors nor this function's are scrubbed yet.
pub(super) async fn connect(server: &McpServer, secrets: &[(String, Secret)]) -> Result<Service, String> {
    match server {
        McpServer::Program { program, arguments, environment, folder } => {
            let home = directories::BaseDirs::new().map(|folders| folders.home_dir().to_owned());
            let folder = folder.clone().or(home).unwrap_or_default();
            let is_path = Path::new(program).components().count() > 1;
            let mut command = which_command(if is_path { folder.join(program) } else { program.into() })
                .map_err(|_| format!("The program {program} cannot be found. Install it, or give its full path."))?;
            let inherited = INHERITED.split_whitespace().filter_map(|name| Some((name, std::env::var_os(name)?)));
            command.args(arguments).current_dir(folder).env_clear().envs(inherited).envs(environment);
            command.envs(secrets.iter().map(|(name, value)| (name, value.expose())));
            start(command).await
        }
        McpServer::Http { url } => contact(url, secrets).await,
    }
}

async fn start(mut command: Command) -> Result<Service, String> {
    command.kill_on_drop(true);
    let spawned = TokioChildProcess::builder(command).stderr(Stdio::piped()).spawn();
    let (child, stderr) = spawned.map_err(|error| format!("The program cannot be started: {error}."))?;
    let complaint = tokio::spawn(last_words(stderr));
    let error = match greet(child).await {
        Ok(service) => return Ok(service),
        Err(error) => error,
    };
    Err(match tokio::time::timeout(COMPLAINT_WAIT, complaint).await {
        Ok(Ok(Some(words))) => format!("The program did not answer as an MCP server. It said:\n{words}"),
        _ => format!("The program did not answer as an MCP server: {}.", cause_of(&error)),
    })
}

/// Reads to the end, or a talkative program would block. Text that had to be cut is not given, as half a secret
/// could not be scrubbed.
async fn last_words(stderr: Option<ChildStderr>) -> Option<String> {
    let (mut stderr, mut bytes) = (stderr?, Vec::new());
    (&mut stderr).take(MAX_COMPLAINT_BYTES).read_to_end(&mut bytes).await.ok()?;
    let is_cut = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await.ok()? > 0;
    let text = String::from_utf8_lossy(&bytes);
    // The lines of a stack trace are indented.
    let lines: Vec<_> = text.lines().filter(|line| line.starts_with(|first: char| !first.is_whitespace())).collect();
    (!is_cut && (1..=COMPLAINT_LINES).contains(&lines.len())).then(|| lines.join("\n"))
}

async fn contact(url: &str, secrets: &[(String, Secret)]) -> Result<Service, String> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    for (name, value) in secrets {
        let unfit = || format!("The secret {name} cannot be sent as a header.");
        if name.eq_ignore_ascii_case("authorization") {
            config.auth_header = Some(value.expose().trim_start_matches("Bearer ").to_owned());
        } else {
            let name = HeaderName::try_from(name).map_err(|_| unfit())?;
            config.custom_headers.insert(name, HeaderValue::from_str(value.expose()).map_err(|_| unfit())?);
        }
    }
    // A redirect could take the secrets to a host that the user never named.
    let builder = reqwest::Client::builder().redirect(redirect::Policy::none());
    let builder = if Url::parse(url).is_ok_and(|url| is_local(&url)) { builder.no_proxy() } else { builder };
    let client =
        blocking(|| builder.build()).await.map_err(|error| format!("No connection can be set up: {error}."))?;
    greet(StreamableHttpClientTransport::with_client(client, config)).await.map_err(|error| {
        if error.is_authorization_required() {
            "The server wants a token, or does not accept this one.".to_owned()
        } else {
            format!("No MCP server answered at that address: {}.", cause_of(&error))
        }
    })
}

async fn greet(transport: impl Transport<RoleClient> + 'static) -> Result<Service, ClientInitializeError> {
    // It offers a server nothing: no model, no folders and no questions to the user.
    let client =
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("rowmill", env!("CARGO_PKG_VERSION")));
    let lifecycle = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
    };
    client.serve_with_lifecycle(transport, lifecycle).await
}

fn cause_of(error: &ClientInitializeError) -> String {
    match error {
        ClientInitializeError::TransportError { error, .. } => error.error.to_string(),
        ClientInitializeError::ConnectionClosed(_) => "the connection was closed".to_owned(),
        error => error.to_string(),
    }
}
