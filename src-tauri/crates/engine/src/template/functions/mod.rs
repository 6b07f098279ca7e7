//! The functions that a spreadsheet user looks for, under the names that they know.
//!
//! Each comes with its help and an example, which runs as a test.

mod attempt;
mod dates;
mod expand;
mod logic;
mod numbers;
mod text;

use jiff::civil::{Date, DateTime};
use minijinja::value::Rest;
use minijinja::{Environment, Error, ErrorKind, State, Value};
use serde::Serialize;
use ts_rs::TS;

pub(super) use attempt::excused;
pub(super) use dates::{date_arithmetic, to_moment};
pub(super) use expand::expand;

use super::guard::{describe, is_null, typed};
use super::values::display;

type Outcome = Result<Value, Error>;

#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Function {
    /// An argument in square brackets is optional.
    pub signature: &'static str,
    pub help: &'static str,
    pub example: &'static str,
    /// What the example gives.
    pub result: &'static str,
    #[serde(skip)]
    call: fn(&Arguments) -> Outcome,
}

const fn function(
    signature: &'static str,
    help: &'static str,
    (example, result): (&'static str, &'static str),
    call: fn(&Arguments) -> Outcome,
) -> Function {
    Function { signature, help, example, result, call }
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or(self.signature)
    }

    fn takes(&self, count: usize) -> bool {
        let parameters = || {
            self.signature[self.name().len() + 1..].trim_end_matches(')').split(", ").filter(|name| !name.is_empty())
        };
        let least = parameters().filter(|name| !name.starts_with(['[', '…'])).count();
        count >= least && (count <= parameters().count() || self.signature.contains('…'))
    }
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    [text::FUNCTIONS, numbers::FUNCTIONS, dates::FUNCTIONS, logic::FUNCTIONS].into_iter().flatten()
}

/// Why a call of `name` with this many arguments cannot work, if it is known not to.
pub(super) fn check_call(name: &str, arguments: Option<u16>) -> Result<(), String> {
    let capitals = name.to_uppercase();
    match functions().find(|function| function.name() == capitals && (name == capitals || name == name.to_lowercase()))
    {
        Some(function) if arguments.is_none_or(|count| function.takes(count.into())) => Ok(()),
        Some(function) => Err(format!("Write it as {}.", function.signature)),
        None if ["range", "dict", "namespace", "loop", "caller", attempt::BEGIN, attempt::END].contains(&name) => {
            Ok(())
        }
        None if capitals.ends_with("LOOKUP") || ["INDEX", "MATCH"].contains(&&*capitals) => {
            Err(format!("In place of {name}, use the step Join tables."))
        }
        None if capitals.trim_end_matches('S').strip_suffix("IF").is_some_and(|total| total.len() > 1) => {
            Err(format!("In place of {name}, use the step Group and total."))
        }
        None => Err(crate::error::unknown("function", name, functions().map(Function::name))),
    }
}

pub(super) fn install(env: &mut Environment) {
    attempt::install(env);
    for function in functions() {
        let call = |state: &mut State, values: Rest<Value>| {
            let arguments = Arguments { function, values: &values };
            match (function.call)(&arguments) {
                Err(error) if error.kind() == NULL_ARGUMENT => Ok(Value::from(())),
                outcome => excused(state, outcome),
            }
        };
        env.add_function(function.name(), call);
        env.add_function(function.name().to_lowercase(), call);
    }
}

/// Stands for "an argument was null", which makes the result null.
const NULL_ARGUMENT: ErrorKind = ErrorKind::MissingArgument;

struct Arguments<'a> {
    function: &'a Function,
    values: &'a [Value],
}

impl Arguments<'_> {
    fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::InvalidOperation, format!("{} {cause}", self.function.name()))
    }

    fn has(&self, position: usize) -> bool {
        position < self.values.len()
    }

    /// Null reads as no text.
    fn text(&self, position: usize) -> Result<String, Error> {
        self.values
            .get(position)
            .filter(|value| !typed(value).is_none())
            .map_or(Ok(String::new()), |value| Ok(display(value)?.into_owned()))
    }

    fn filled(&self, position: usize) -> Result<&Value, Error> {
        self.values.get(position).filter(|value| !is_null(typed(value))).ok_or_else(|| NULL_ARGUMENT.into())
    }

    fn number(&self, position: usize) -> Result<f64, Error> {
        self.number_in(self.filled(position)?)
    }

    fn number_in(&self, value: &Value) -> Result<f64, Error> {
        let number =
            Some(typed(value)).filter(|value| value.is_number()).and_then(|number| f64::try_from(number.clone()).ok());
        number.ok_or_else(|| self.refuse(format!("needs a number, and not {}", describe(value))))
    }

    fn whole(&self, position: usize) -> Result<i64, Error> {
        Ok(self.number(position)? as i64)
    }

    fn count(&self, position: usize) -> Result<usize, Error> {
        usize::try_from(self.whole(position)?).map_err(|_| self.refuse("cannot take a negative count"))
    }

    fn date(&self, position: usize) -> Result<Date, Error> {
        Ok(self.moment(position)?.date())
    }

    fn moment(&self, position: usize) -> Result<DateTime, Error> {
        let value = self.filled(position)?;
        to_moment(value).ok_or_else(|| self.refuse(format!("needs a date, and not {}", describe(value))))
    }

    /// Every argument from `first` on that is not null, with each list spread out.
    fn spread(&self, first: usize) -> impl Iterator<Item = Value> {
        let items = |value: &Value| match value.as_object().and_then(|_| value.try_iter().ok()) {
            Some(items) => items.collect(),
            None => vec![value.clone()],
        };
        self.values.iter().skip(first).flat_map(items).filter(|value| !is_null(typed(value)))
    }
}
