//! JavaScript in QuickJS, which has no files, no processes and no network but the `fetch` that it is given.

mod clock;
mod sandbox;
mod step;
mod values;
mod world;

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use sandbox::{Limits, Program};
pub(crate) use step::{Mode, ScriptStep};

use crate::web::credentials;
use crate::{Error, Result};

/// A function in the library, which any script can call as `functions.<name>`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SavedFunction {
    pub name: String,
    /// One function, such as `(text) => text.trim()`.
    pub code: String,
}

impl SavedFunction {
    pub(crate) fn validate(&self) -> Result<()> {
        if !is_name(&self.name) {
            let rule = "A function's name starts with a letter, and holds only letters, digits and _.";
            return Err(Error::Refused(rule.to_owned()));
        }
        require_no_credentials(&self.code).map_err(Error::Refused)?;
        let functions = [(self.name.clone(), self.code.clone())].into();
        Program { functions, ..Program::default() }.check().map_err(Error::Refused)
    }
}

pub(crate) fn require_no_credentials(code: &str) -> Result<(), String> {
    credentials::removed_from_text(code).map_or(Ok(()), |_| Err(format!("{} secrets.name.", credentials::CURE)))
}

/// Whether `text` can follow a dot, in a script and in a template.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Each `name` that `code` spells as `<object>.name`. A script is given those and no others.
pub(crate) fn members<'a>(code: &'a str, object: &'a str) -> impl Iterator<Item = &'a str> {
    static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|\.\.\.|[^\w.$/])(secrets|functions)\.([A-Za-z_][A-Za-z0-9_]*)").expect("the pattern is valid")
    });
    MEMBER.captures_iter(code).map(|found| found.extract().1).filter(move |[of, _]| *of == object).map(|[_, name]| name)
}
