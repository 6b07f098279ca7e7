//! A client of the Model Context Protocol.
//!
//! Connections are the library's, and a workflow only names their tools. The library keeps each connection's tools as
//! they were last listed, so nothing but a test of the connection or a call starts a program or contacts a server.

mod connection;
mod session;
mod tool;
mod transport;

pub(crate) use connection::StoredConnection;
pub use connection::{McpConnection, McpSecret, McpServer};
pub(crate) use session::{Session, Sessions};
pub(crate) use tool::Tool;
pub use tool::{McpTool, ToolResult};
