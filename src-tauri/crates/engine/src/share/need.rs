use std::fmt;

use serde::Serialize;
use ts_rs::TS;

/// Something that a workflow does beyond its own tables, which a stranger's has to be allowed.
///
/// A new variant is listed in an import's review, and refused without `--trust`, once a kind's `needs` gives it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(tag = "type", content = "name", rename_all = "camelCase")]
pub enum Need {
    Read(String),
    /// The files whose paths are in these columns.
    Attach(String),
    Write(String),
    /// The records in this table, as is `ChangeRecords`.
    ReadRecords(String),
    ChangeRecords(String),
    /// Of the records that it sends to a model.
    SetStatus(String),
    /// Empty for the default one.
    Model(String),
    /// About these columns.
    Search(String),
    Host(String),
    PublicSites,
    Secret(String),
    /// An MCP tool, as `connection/tool`.
    Tool(String),
    Knowledge(String),
    /// One of the user's own, as is `Workflow`.
    Function(String),
    Workflow(String),
    Script,
    /// The settings of the user's workflows, and how their runs went.
    Library,
    Notices,
    /// When it would start itself, as in "every Monday at 09:00".
    Trigger(String),
    /// The rows that the AI nodes of one of the user's workflows are given, and their answers.
    Events(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NeedGroup {
    Starts,
    Reads,
    Writes,
    Contacts,
    Uses,
}

impl Need {
    pub(crate) fn group(&self) -> NeedGroup {
        match self {
            Need::Read(_) | Need::Attach(_) | Need::Knowledge(_) | Need::Library => NeedGroup::Reads,
            Need::Trigger(_) => NeedGroup::Starts,
            Need::Events(_) => NeedGroup::Reads,
            Need::Write(_) => NeedGroup::Writes,
            Need::Notices => NeedGroup::Uses,
            Need::ReadRecords(_) => NeedGroup::Reads,
            Need::ChangeRecords(_) | Need::SetStatus(_) => NeedGroup::Writes,
            Need::Model(_) | Need::Search(_) | Need::Host(_) | Need::PublicSites => NeedGroup::Contacts,
            Need::Tool(_) => NeedGroup::Uses,
            Need::Secret(_) | Need::Function(_) | Need::Workflow(_) | Need::Script => NeedGroup::Uses,
        }
    }

    /// How it is listed under its group.
    pub(crate) fn title(&self) -> String {
        match self {
            Need::Model(id) if id.is_empty() => "The default model".to_owned(),
            Need::Read(name) | Need::Write(name) | Need::Model(name) | Need::Host(name) => name.clone(),
            Need::ReadRecords(table) | Need::ChangeRecords(table) => format!("Your records in “{table}”"),
            Need::SetStatus(status) => format!("The status “{status}”, to the records that it sends"),
            Need::Attach(columns) => format!("Any image or PDF whose path is in {columns}"),
            Need::Search(columns) => format!("A web search for what is in {columns}"),
            Need::Library => "Your workflows, and how their runs went".to_owned(),
            Need::PublicSites => "Any public site".to_owned(),
            Need::Secret(name) => format!("Your secret {name}"),
            Need::Tool(id) => format!("Your MCP tool {id}"),
            Need::Knowledge(name) => format!("Your knowledge base “{name}”"),
            Need::Function(name) => format!("Your function {name}"),
            Need::Workflow(name) => format!("Your workflow “{name}”"),
            Need::Notices => "Desktop notices".to_owned(),
            Need::Trigger(when) => format!("By itself {when}, but only once you switch it on"),
            Need::Events(name) => format!("The rows and answers of your workflow “{name}”"),
            Need::Script => "JavaScript of its own, in a sandbox".to_owned(),
        }
    }
}

/// Goes on from "It".
impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Need::Read(path) => write!(f, "reads {path}"),
            Need::Attach(columns) => write!(f, "sends a model any image or PDF whose path is in {columns}"),
            Need::Write(path) => write!(f, "writes {path}"),
            Need::ReadRecords(table) => write!(f, "reads your records in \"{table}\""),
            Need::SetStatus(status) => write!(f, "sets the status of your records to \"{status}\""),
            Need::ChangeRecords(table) => write!(f, "changes your records in \"{table}\""),
            Need::Model(id) if id.is_empty() => write!(f, "sends rows to your default model"),
            Need::Model(id) => write!(f, "sends rows to {id}"),
            Need::Search(columns) => write!(f, "searches the web for {columns}"),
            Need::Host(host) => write!(f, "calls {host}"),
            Need::Library => write!(f, "reads your workflows, and how their runs went"),
            Need::PublicSites => write!(f, "calls any public site"),
            Need::Secret(name) => write!(f, "uses the secret {name}"),
            Need::Tool(id) => write!(f, "calls your MCP tool {id}"),
            Need::Knowledge(name) => write!(f, "searches your knowledge base \"{name}\""),
            Need::Function(name) => write!(f, "runs your function {name}"),
            Need::Workflow(name) => write!(f, "runs \"{name}\" from your library"),
            Need::Notices => write!(f, "shows desktop notices"),
            Need::Trigger(when) => write!(f, "starts itself {when}, once you switch it on"),
            Need::Events(name) => write!(f, "reads the rows and answers of \"{name}\" in your library"),
            Need::Script => write!(f, "runs JavaScript of its own, in a sandbox"),
        }
    }
}
