//! The functions that a spreadsheet user looks for, under the names that they know.
//!
//! Each comes with its help and an example, which runs as a test.

mod dates;
mod logic;
mod numbers;
mod text;

use jiff::civil::Date;
use minijinja::value::Rest;
use minijinja::{Environment, Error, ErrorKind, Value};
use serde::Serialize;
use ts_rs::TS;

pub(super) use dates::date_arithmetic;
use dates::to_date;
pub(super) use logic::expand;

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
    match functions().find(|function| {
        function.name() == name.to_uppercase() && [name.to_uppercase(), name.to_lowercase()].contains(&name.to_owned())
    }) {
        Some(function) if arguments.is_none_or(|count| function.takes(count.into())) => Ok(()),
        Some(function) => Err(format!("Write it as {}.", function.signature)),
        None if ["range", "dict", "namespace", "loop", "caller"].contains(&name) => Ok(()),
        None => Err(crate::error::unknown("function", name, functions().map(Function::name))),
    }
}

pub(super) fn install(env: &mut Environment) {
    for function in functions() {
        let call = |values: Rest<Value>| {
            let arguments = Arguments { function, values: &values };
            match (function.call)(&arguments) {
                Err(error) if error.kind() == NULL_ARGUMENT => Ok(Value::from(())),
                outcome => outcome,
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
        let value = self.filled(position)?;
        to_date(value).ok_or_else(|| self.refuse(format!("needs a date, and not {}", describe(value))))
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
