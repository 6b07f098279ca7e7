use std::fmt;

use serde::Serialize;
use ts_rs::TS;

use crate::workflow::NodeId;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every variant's text is fit to show to the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The workflow cannot run as it stands. Nothing was spent.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Invalid(Vec<Problem>),
    /// The request itself is wrong, such as one for a provider that does not exist.
    #[error("{0}")]
    Refused(String),
    /// Something outside Rowmill got in the way.
    #[error("{0}")]
    Failed(String),
    /// Most often a full disk. A run that meets it pauses.
    #[error("The library could not be read or written: {0}.")]
    Library(String),
}

impl Error {
    /// Sets a refusal apart from the errors that must stop whatever is under way.
    pub(crate) fn as_refusal<T>(outcome: Result<T>) -> Result<Result<T, String>> {
        match outcome {
            Err(Error::Refused(reason)) => Ok(Err(reason)),
            other => other.map(Ok),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        Error::Library(error.to_string())
    }
}

/// Something that keeps a workflow from running, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Problem {
    pub node: Option<NodeId>,
    pub setting: Option<String>,
    pub message: String,
}

impl Problem {
    pub(crate) fn of_workflow(message: impl Into<String>) -> Problem {
        Problem { node: None, setting: None, message: message.into() }
    }

    pub(crate) fn of_node(node: &NodeId, message: impl Into<String>) -> Problem {
        Problem { node: Some(node.clone()), setting: None, message: message.into() }
    }

    pub(crate) fn of_setting(node: &NodeId, setting: &str, message: impl Into<String>) -> Problem {
        Problem { setting: Some(setting.to_owned()), ..Problem::of_node(node, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.node, &self.setting) {
            (Some(node), Some(setting)) => write!(f, "{node} ({setting}): {}", self.message),
            (Some(node), None) => write!(f, "{node}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

/// Says that there is no `thing` called `wanted`, and offers the nearest of `names`, or else lists them.
pub(crate) fn unknown<'a>(thing: &str, wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 12;
    const MIN_LIKENESS: f64 = 0.5;
    let names: Vec<&str> = names.into_iter().collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &wanted.to_lowercase());
    let nearest = names.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = match nearest {
        None => String::new(),
        Some((MIN_LIKENESS.., name)) => format!(" Did you mean \"{name}\"?"),
        Some(_) if names.len() > MAX_LISTED => format!(" The choices include {}.", names[..MAX_LISTED].join(", ")),
        Some(_) => format!(" The choices are {}.", names.join(", ")),
    };
    format!("There is no {thing} \"{wanted}\".{hint}")
}
