//! JavaScript in QuickJS, which has no files, no processes and no network but the `fetch` that it is given.

mod clock;
mod once;
mod sandbox;
mod step;
mod values;
mod world;

use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use once::Setting;
pub(crate) use sandbox::{Limits, Program};
pub(crate) use step::{Mode, ScriptStep};

use crate::{Error, Result};

/// A function in the library, which any script can call as `functions.<name>`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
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
        let functions = [(self.name.clone(), self.code.clone())].into();
        Program { functions, ..Program::default() }.check().map_err(Error::Refused)
    }
}

/// Whether `text` can follow a dot, in a script and in a template.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|\.\.\.|[^\w.$/])(secrets|functions)\.([A-Za-z_][A-Za-z0-9_]*)").expect("the pattern is valid")
});

/// Each `name` that `code` spells as `<object>.name`. A script is given those and no others.
pub(crate) fn members<'a>(code: &'a str, object: &'a str) -> impl Iterator<Item = &'a str> {
    MEMBER.captures_iter(code).map(|found| found.extract().1).filter(move |[of, _]| *of == object).map(|[_, name]| name)
}

/// `code` with each of its `members` given the name that `rename` has for it, if any.
pub(crate) fn rename_members(code: &str, object: &str, mut rename: impl FnMut(&str) -> Option<String>) -> String {
    let renamed = |found: &Captures| {
        let (whole, [of, name]) = found.extract();
        let new = (of == object).then(|| rename(name)).flatten();
        new.map_or(whole.to_owned(), |new| format!("{}{new}", &whole[..whole.len() - name.len()]))
    };
    MEMBER.replace_all(code, renamed).into_owned()
}
