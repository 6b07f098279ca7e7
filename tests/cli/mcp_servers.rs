//! The protocol's reference servers, from npm.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::desk::*;

/// `everything` or `filesystem`.
pub fn script_of(server: &str) -> String {
    let script = format!("../../../node_modules/@modelcontextprotocol/server-{server}/dist/index.js");
    Path::new(env!("CARGO_MANIFEST_DIR")).join(script).canonicalize().unwrap().display().to_string()
}

/// Left alone, the server listens on every interface and does not say which free port it took.
const ON_LOOPBACK: &str = "data:text/javascript,import { Server } from 'node:net'; const { listen } = Server.prototype;
    Server.prototype.listen = function () { return listen.call(this, 0, '127.0.0.1', () => console.error(this.address().port)); };";

/// The `everything` server over streamable HTTP, until it is dropped.
pub struct HttpServer {
    child: Child,
    pub url: String,
}

impl HttpServer {
    pub fn start(desk: &Desk) -> HttpServer {
        let arguments = ["--import", ON_LOOPBACK, &script_of("everything"), "streamableHttp"];
        let mut child = desk.command("node").args(arguments).stdout(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
        let port: u16 = lines.find_map(|line| line.unwrap().parse().ok()).unwrap();
        HttpServer { child, url: format!("http://127.0.0.1:{port}/mcp") }
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Desk {
    /// Adds `everything` over stdio, as `demo`.
    pub fn add_everything(&self, options: &str) -> Outcome {
        self.rowmill(&format!("mcp add demo --json {options} -- node {} stdio", script_of("everything")))
    }

    /// Adds `filesystem` on the workflow's folder, as `files`.
    pub fn add_filesystem(&self) -> Outcome {
        self.rowmill(&format!("mcp add files --json -- node {} .", script_of("filesystem")))
    }

    pub fn call_tool(&self, tool: &str, arguments: Value) -> Outcome {
        self.command(ROWMILL).args(["mcp", "call", tool, &arguments.to_string()]).output().unwrap().into()
    }
}
