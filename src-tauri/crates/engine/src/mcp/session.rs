//! An open connection, whose results and errors are scrubbed of its secrets.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::model::CallToolRequestParams;
use rowmill_llm::Secret;
use serde_json::{Map, Value};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::transport::{Service, connect};
use super::{McpConnection, McpTool, StoredConnection, ToolResult};
use crate::keys::Spellings;

/// Long enough for `npx` to fetch a server on its first start.
const START_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_TOOLS: usize = 1000;

pub(crate) struct Session {
    service: Service,
    secrets: Vec<Spellings>,
    timeout: Duration,
}

fn scrub(secrets: &[Spellings], text: String) -> String {
    secrets.iter().fold(text, |text, secret| secret.scrub(text))
}

impl Session {
    pub async fn open(connection: &McpConnection, values: &[(String, Secret)]) -> Result<Session, String> {
        let spellings = |(_, value): &(_, Secret)| Spellings::of(value.expose().trim_start_matches("Bearer "));
        let secrets: Vec<_> = values.iter().map(spellings).collect();
        let service = timeout(START_TIMEOUT, connect(&connection.server, values))
            .await
            .map_err(|_| format!("The server did not answer within {} s.", START_TIMEOUT.as_secs()))?
            .map_err(|reason| scrub(&secrets, reason))?;
        Ok(Session { service, secrets, timeout: Duration::from_secs(connection.timeout_seconds.into()) })
    }

    pub async fn of_stored(
        StoredConnection { about, keychain_entries, .. }: &StoredConnection,
    ) -> Result<Session, String> {
        let opening =
            async { Session::open(about, &about.open_secrets(&BTreeMap::new(), keychain_entries).await?).await };
        opening.await.map_err(|reason| format!("The MCP connection {} cannot be opened. {reason}", about.name))
    }

    pub async fn tools(&self) -> Result<Vec<McpTool>, String> {
        let listed = timeout(START_TIMEOUT, self.service.list_all_tools())
            .await
            .map_err(|_| "The server did not list its tools in time.")?
            .map_err(|error| self.scrub(format!("The server did not list its tools: {error}.")))?;
        if listed.len() > MAX_TOOLS {
            return Err(format!("The server has more than {MAX_TOOLS} tools, which is the limit."));
        }
        let tools: Vec<_> = listed.into_iter().map(McpTool::from).collect();
        let clean = self.scrub(serde_json::to_string(&tools).expect("plain data always encodes"));
        serde_json::from_str(&clean).map_err(|_| "The server's list of tools holds one of its secrets.".to_owned())
    }

    /// After an error, the call may or may not have had its effect.
    pub async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<ToolResult, String> {
        let call = self.service.call_tool(CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments));
        match timeout(self.timeout, call).await {
            Ok(Ok(result)) => Ok(ToolResult::of(result, |text| self.scrub(text))),
            Ok(Err(ServiceError::McpError(error))) => Ok(ToolResult::Failed(self.scrub(error.message.into_owned()))),
            Ok(Err(error)) => Err(self.scrub(format!("The call to {tool} broke off: {error}."))),
            Err(_) => Err(format!("{tool} did not answer within the time limit of {} s.", self.timeout.as_secs())),
        }
    }

    /// Waits until a program has ended, which is by force if it takes more than a few seconds.
    pub async fn close(self) {
        if self.service.cancel().await.is_err() {
            tracing::warn!("an MCP connection did not close in good order");
        }
    }

    fn scrub(&self, text: String) -> String {
        scrub(&self.secrets, text)
    }
}

/// The connections that one run has open. Each is opened for its first call.
#[derive(Default)]
pub(crate) struct Sessions(Mutex<HashMap<String, Arc<Session>>>);

impl Sessions {
    /// A program that has died is started again.
    pub async fn of(&self, connection: &StoredConnection) -> Result<Arc<Session>, String> {
        let (mut open, name) = (self.0.lock().await, &connection.about.name);
        if open.get(name).is_none_or(|session| session.service.is_transport_closed()) {
            open.insert(name.clone(), Arc::new(Session::of_stored(connection).await?));
        }
        Ok(open[name].clone())
    }

    pub async fn close(&self) {
        let open = std::mem::take(&mut *self.0.lock().await);
        futures::future::join_all(open.into_values().filter_map(Arc::into_inner).map(Session::close)).await;
    }
}
