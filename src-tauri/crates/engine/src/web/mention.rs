//! What stands for a secret in a request until the moment that it is sent.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Random, so that no cell can mention a secret. It is letters and digits, which no encoding changes.
static MARK: LazyLock<String> = LazyLock::new(|| format!("x{:032x}", fastrand::u128(..)));
static IN_TEMPLATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{\s*secrets\.([A-Za-z0-9_]+)\s*\}\}").expect("the pattern is valid"));

pub fn of(name: &str) -> String {
    format!("{mark}{name}{mark}", mark = *MARK)
}

/// A template's source with each `{{ secrets.name }}` made a mention, which no filter can then work on.
pub fn in_template(source: &str) -> String {
    IN_TEMPLATE.replace_all(source, |found: &Captures| of(&found[1])).into_owned()
}

/// The secrets that a template's source refers to.
pub fn in_source(source: &str) -> impl Iterator<Item = &str> {
    IN_TEMPLATE.captures_iter(source).map(|found| found.extract::<1>().1[0])
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(&*MARK).skip(1).step_by(2)
}

/// `text` with each mention replaced by what `value` gives for its name.
pub fn fill<E>(text: &str, value: impl Fn(&str) -> Result<String, E>) -> Result<String, E> {
    let part = |(position, part): (usize, &str)| if position % 2 == 1 { value(part) } else { Ok(part.to_owned()) };
    text.split(&*MARK).enumerate().map(part).collect()
}

/// `text` as it may be shown, and as it reads in every process.
pub fn shown(text: &str) -> String {
    let Ok(shown) = fill(text, |name| Ok::<_, std::convert::Infallible>(format!("[secret {name}]")));
    shown
}
