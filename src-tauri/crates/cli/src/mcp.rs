//! `rowmill mcp`.

use std::collections::BTreeMap;

use clap::{Args, Subcommand};
use rowmill_engine::table::counted;
use rowmill_engine::{Engine, Error, McpConnection, McpEntry, McpSecret, McpServer, McpTool, Result, ToolResult};

use crate::arguments::pair;
use crate::print;
use crate::provider::read_key;

#[derive(Subcommand)]
pub enum Action {
    /// Connect to a server, list its tools, and keep the connection. One of the same name is replaced
    Add(NewConnection),
    /// List the connections
    List,
    /// Show a connection's tools as they were last listed
    Tools { name: String },
    /// Connect, and list the tools anew
    Test { name: String },
    /// Mark tools as changing nothing, so that a test may call them
    Safe {
        #[arg(required = true, value_name = "CONNECTION/TOOL")]
        tools: Vec<String>,
        /// Take the mark away
        #[arg(long)]
        off: bool,
    },
    /// Call one tool now, and print its result
    Call {
        #[arg(value_name = "CONNECTION/TOOL")]
        tool: String,
        /// A JSON object
        #[arg(default_value = "{}")]
        arguments: String,
    },
    /// Remove a connection, and its secrets from the keychain
    Remove { name: String },
}

#[derive(Args)]
pub struct NewConnection {
    name: String,
    /// The address of a server that speaks streamable HTTP
    #[arg(long, required_unless_present = "command", conflicts_with_all = ["command", "env"])]
    url: Option<String>,
    /// Give the program an environment variable that is no secret
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair::<String>)]
    env: Vec<(String, String)>,
    /// Give the program a secret variable, or the server a header such as Authorization. Its value is read from standard input and kept in the keychain, or taken from the environment variable VAR at each run
    #[arg(long, value_name = "NAME[=VAR]")]
    secret: Vec<String>,
    /// The time limit of one call
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u32,
    /// The program to start in this folder, and its arguments
    #[arg(last = true)]
    command: Vec<String>,
}

pub async fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<()> {
    match action.unwrap_or(Action::List) {
        Action::Add(new) => show_tools(&add(engine, new).await?, json),
        Action::Tools { name } => show_tools(&engine.mcp_connection(&name)?, json),
        Action::Test { name } => show_tools(&engine.test_mcp_connection(&name).await?, json),
        Action::Safe { tools, off } => tools.iter().try_for_each(|tool| engine.mark_mcp_tool(tool, !off))?,
        Action::Call { tool, arguments } => call(engine, &tool, &arguments, json).await?,
        Action::Remove { name } => engine.delete_mcp_connection(&name).await?,
        Action::List if json => print::json(&engine.mcp_connections()?),
        Action::List => {
            let row = |entry: McpEntry| [entry.connection.name, counted(entry.tools.len(), "tool"), entry.place];
            print::aligned(["NAME", "TOOLS", "SERVER"], engine.mcp_connections()?.into_iter().map(row));
        }
    }
    Ok(())
}

async fn add(
    engine: &Engine,
    NewConnection { name, url, env, secret, timeout, command }: NewConnection,
) -> Result<McpEntry> {
    let mut command = command.into_iter();
    let server = match url {
        Some(url) => McpServer::Http { url },
        None => McpServer::Program {
            program: command.next().unwrap_or_default(),
            arguments: command.collect(),
            environment: env.into_iter().collect(),
            folder: std::env::current_dir().ok(),
        },
    };
    let named = |text: String| match text.split_once('=') {
        Some((name, variable)) => McpSecret { name: name.to_owned(), variable: Some(variable.to_owned()) },
        None => McpSecret { name: text, variable: None },
    };
    let secrets: Vec<_> = secret.into_iter().map(named).collect();
    let mut entered = BTreeMap::new();
    for secret in secrets.iter().filter(|secret| secret.variable.is_none()) {
        entered.insert(secret.name.clone(), read_key()?);
    }
    engine.save_mcp_connection(McpConnection { name, server, secrets, timeout_seconds: timeout }, entered).await
}

async fn call(engine: &Engine, tool: &str, arguments: &str, json: bool) -> Result<()> {
    let arguments = serde_json::from_str(arguments)
        .map_err(|error| Error::Refused(format!("The arguments are not a JSON object: {error}.")))?;
    match engine.call_mcp_tool(tool, arguments).await? {
        ToolResult::Failed(reason) => return Err(Error::Failed(reason)),
        ToolResult::Answered(text) if !json => print::line(text),
        result => print::json(&result),
    }
    Ok(())
}

fn show_tools(entry: &McpEntry, json: bool) {
    const DESCRIBED_CHARS: usize = 70;
    if json {
        return print::json(entry);
    }
    let row = |tool: &McpTool| {
        [
            format!("{}/{}", entry.connection.name, tool.name),
            if tool.claims_read_only { "read-only" } else { "-" }.to_owned(),
            if tool.is_safe { "called" } else { "not called" }.to_owned(),
            tool.description.chars().take_while(|letter| *letter != '\n').take(DESCRIBED_CHARS).collect(),
        ]
    };
    print::aligned(["TOOL", "SERVER SAYS", "IN A TEST", "DESCRIPTION"], entry.tools.iter().map(row));
}
