//! Operators that refuse to guess.
//!
//! Left alone, minijinja holds `"5" > 100` and `none < 100` to be true, and repeats a string that is
//! multiplied. Here each operator in a compiled template is replaced by a call to one of ours, under
//! which mixing text with a number is an error and a comparison with null is not true.

use std::cmp::Ordering;
use std::sync::LazyLock;

use minijinja::machinery::{Instruction, Instructions};
use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters, tests};

use super::functions::{date_arithmetic, excused, to_moment};
use super::values::{Spelled, display, rounded, rounded_sum, to_json};

type Outcome = Result<Value, Error>;

pub type Binary = fn(&Value, &Value) -> Outcome;

/// Each operator's symbol, and the names of the tests that mean the same.
const OPERATORS: [(&[&str], Binary); 14] = [
    (&["+"], add),
    (&["-"], subtract),
    (&["*"], |a, b| calculate("*", a, b, i64::checked_mul, |a, b| a * b)),
    (&["/"], |a, b| calculate("/", a, b, |_, _| None, |a, b| a / b)),
    (&["//"], |a, b| calculate("//", a, b, |a, b| a.checked_div_euclid(b).filter(|_| b > 0), |a, b| (a / b).floor())),
    (&["%"], |a, b| {
        calculate("%", a, b, |a, b| a.checked_rem_euclid(b).filter(|_| b > 0), |a, b| a - b * (a / b).floor())
    }),
    (&["**"], |a, b| calculate("**", a, b, |a, b| a.checked_pow(b.try_into().ok()?), f64::powf)),
    (&["==", "eq", "equalto"], |a, b| Ok((equal(a, b)? == Some(true)).into())),
    (&["!=", "ne"], |a, b| Ok((equal(a, b)? == Some(false)).into())),
    (&["<", "lt", "lessthan"], |a, b| Ok(compare(a, b)?.is_some_and(Ordering::is_lt).into())),
    (&["<=", "le"], |a, b| Ok(compare(a, b)?.is_some_and(Ordering::is_le).into())),
    (&[">", "gt", "greaterthan"], |a, b| Ok(compare(a, b)?.is_some_and(Ordering::is_gt).into())),
    (&[">=", "ge"], |a, b| Ok(compare(a, b)?.is_some_and(Ordering::is_ge).into())),
    (&["in"], |a, b| contains(a, b).map(Value::from)),
];

pub fn binary(name: &str) -> Option<Binary> {
    OPERATORS.iter().find(|(names, _)| names.contains(&name)).map(|(_, operator)| *operator)
}

pub fn rewrite(instructions: &mut Instructions) -> Result<(), String> {
    const UNCACHED: u8 = u8::MAX;
    let calculate = |symbol, operands| Instruction::ApplyFilter(symbol, Some(operands), UNCACHED);
    let compare = |symbol| Instruction::PerformTest(symbol, Some(2), UNCACHED);
    for position in 0.. {
        let Some(instruction) = instructions.get_mut(position) else { break };
        *instruction = match instruction {
            Instruction::Add => calculate("+", 2),
            Instruction::Sub => calculate("-", 2),
            Instruction::Mul => calculate("*", 2),
            Instruction::Div => calculate("/", 2),
            Instruction::IntDiv => calculate("//", 2),
            Instruction::Rem => calculate("%", 2),
            Instruction::Pow => calculate("**", 2),
            Instruction::Slice => calculate("sliced", 4),
            Instruction::Neg => calculate("negated", 1),
            Instruction::Eq => compare("=="),
            Instruction::Ne => compare("!="),
            Instruction::Lt => compare("<"),
            Instruction::Lte => compare("<="),
            Instruction::Gt => compare(">"),
            Instruction::Gte => compare(">="),
            Instruction::In => compare("in"),
            Instruction::CompareAndPreserve(_) => return Err("Write a < b and b < c in place of a < b < c.".to_owned()),
            _ => continue,
        };
    }
    Ok(())
}

/// Adds the operators, and teaches the built-in filters and tests about cells that keep their spelling.
pub fn install(env: &mut Environment) {
    for (name, operator) in
        OPERATORS.iter().flat_map(|(names, operator)| names.iter().map(move |name| (*name, *operator)))
    {
        env.add_filter(name, move |state: &mut State, a: &Value, b: &Value| excused(state, operator(a, b)));
        env.add_test(
            name,
            move |state: &mut State, a: &Value, b: &Value| Ok(excused(state, operator(a, b))?.is_true()),
        );
    }
    env.add_filter("negated", |state: &mut State, a: &Value| excused(state, subtract(&0.into(), a)));
    env.add_test("empty", is_empty);
    env.add_test("startingwith", |value: &Value, start: &str| Ok(display(value)?.starts_with(start)));
    env.add_test("endingwith", |value: &Value, end: &str| Ok(display(value)?.ends_with(end)));
    env.add_test("none", |value: &Value| typed(value).is_none());
    env.add_test("number", |value: &Value| typed(value).is_number());
    env.add_test("true", |value: &Value| tests::is_true(typed(value)));
    env.add_test("false", |value: &Value| tests::is_false(typed(value)));
    env.add_test("odd", |value: &Value| tests::is_odd(typed(value).clone()));
    env.add_test("even", |value: &Value| tests::is_even(typed(value).clone()));

    let on_numbers = [
        ("round", Value::from_function(filters::round)),
        ("abs", Value::from_function(filters::abs)),
        ("int", Value::from_function(filters::int)),
        ("float", Value::from_function(filters::float)),
    ];
    for (name, filter) in on_numbers {
        env.add_filter(name, move |state: &mut State, value: &Value, rest: Rest<Value>| match typed(value) {
            null if is_null(null) => Ok(Value::from(())),
            value => filter.call(state, &[std::slice::from_ref(value), &rest].concat()),
        });
    }
    for (name, wins) in [("min", Ordering::Less), ("max", Ordering::Greater)] {
        env.add_filter(name, move |items: &Value| {
            let pick = |best: Value, item: Value| {
                Ok(if best.is_none() || compare(&item, &best)? == Some(wins) { item } else { best })
            };
            filled(items)?.try_fold(Value::from(()), pick)
        });
    }
    env.add_filter("sum", |items: &Value| filled(items)?.try_fold(0.into(), |sum, item| add(&sum, &item)));
    let on_text = [
        ("length", Value::from_function(filters::length)),
        ("split", Value::from_function(split)),
        ("first", Value::from_function(filters::first)),
        ("last", Value::from_function(filters::last)),
    ];
    for (name, filter) in on_text {
        env.add_filter(name, move |state: &mut State, value: &Value, rest: Rest<Value>| {
            filter.call(state, &[&[spelled(value)], &rest[..]].concat())
        });
    }
    env.add_filter("format", |state: &mut State, all: Rest<Value>| {
        Value::from_function(filters::format)
            .call(state, &all.iter().map(|value| typed(value).clone()).collect::<Vec<_>>())
    });
    env.add_filter("sliced", |value: &Value, start: Value, stop: Value, step: Value| {
        // minijinja offers slicing only as syntax.
        static UNGUARDED: LazyLock<Environment> = LazyLock::new(Environment::empty);
        let names = [
            ("x", spelled(value)),
            ("a", typed(&start).clone()),
            ("b", typed(&stop).clone()),
            ("c", typed(&step).clone()),
        ];
        UNGUARDED.compile_expression("x[a:b:c]")?.eval(Value::from_pairs(names))
    });
    env.add_filter("tojson", |value: &Value| to_json(typed(value)));
    for name in ["default", "d"] {
        env.add_filter(name, |value: &Value, otherwise: Option<Value>, _even_if_empty: Option<bool>| {
            if value.is_undefined() || is_null(typed(value)) { otherwise.unwrap_or("".into()) } else { value.clone() }
        });
    }
}

/// minijinja's own does not count the parts that it makes as work.
fn split(state: &mut State, text: &str, rest: Rest<Value>) -> Outcome {
    let parts = rest
        .first()
        .and_then(Value::as_str)
        .map_or_else(|| text.split_whitespace().count(), |mark| text.matches(mark).count());
    if parts as u64 > super::FUEL {
        return Err(ErrorKind::OutOfFuel.into());
    }
    Value::from_function(filters::split).call(state, &[&[text.into()], &rest[..]].concat())
}

pub fn typed(value: &Value) -> &Value {
    value.downcast_object_ref::<Spelled>().map_or(value, |cell| &cell.value)
}

fn is_doubtful(value: &Value) -> bool {
    value.downcast_object_ref::<Spelled>().is_some_and(|cell| cell.is_doubtful)
}

/// Whether it is a cell of a column of dates.
fn is_dated(value: &Value) -> bool {
    value.downcast_object_ref::<Spelled>().is_some_and(|cell| !cell.is_doubtful && cell.value.as_str().is_some())
}

fn spelled(value: &Value) -> Value {
    if value.kind() == ValueKind::Plain { value.to_string().into() } else { value.clone() }
}

pub fn is_null(value: &Value) -> bool {
    value.is_none() || value.as_str() == Some("")
}

fn filled(items: &Value) -> Result<impl Iterator<Item = Value>, Error> {
    Ok(items.try_iter()?.filter(|item| !is_null(typed(item))))
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

pub fn describe(value: &Value) -> String {
    let text: String = display(value).unwrap_or_default().chars().take(30).collect();
    match typed(value).kind() {
        _ if is_doubtful(value) => format!("{text} (ambiguous until Locale is set where the file is read)"),
        ValueKind::String if is_dated(value) => format!("the date {text}"),
        ValueKind::String if text.parse::<f64>().is_ok() => {
            format!(
                "the text \"{text}\" (to count it as a number, set Column types where the file is read, or use VALUE)"
            )
        }
        ValueKind::String => format!("the text \"{text}\""),
        ValueKind::Number => format!("the number {text}"),
        ValueKind::Undefined => "something that does not exist".to_owned(),
        _ => text,
    }
}

pub fn is_empty(value: &Value) -> bool {
    let value = typed(value);
    value.is_none() || value.as_str().map_or(value.len() == Some(0), |text| text.trim().is_empty())
}

/// Null is not true. Text is neither true nor false, or "no" would pass for yes.
pub fn truth(value: &Value) -> Result<bool, String> {
    match value.as_str().is_some_and(|text| !text.is_empty()) || value.is_undefined() {
        true => Err(format!("gives {}, and not true or false", describe(value))),
        false => Ok(value.is_true()),
    }
}

fn add(a: &Value, b: &Value) -> Outcome {
    calculate("+", a, b, i64::checked_add, |a, b| a + b)
}

fn subtract(a: &Value, b: &Value) -> Outcome {
    calculate("-", a, b, i64::checked_sub, |a, b| a - b)
}

/// `whole` is the operation on whole numbers where that gives one, and `any` on any numbers.
fn calculate(
    symbol: &str,
    left: &Value,
    right: &Value,
    whole: fn(i64, i64) -> Option<i64>,
    any: fn(f64, f64) -> f64,
) -> Outcome {
    let (a, b) = (typed(left), typed(right));
    if let ("+", Some(a), Some(b)) = (symbol, a.as_str(), b.as_str())
        && !is_doubtful(left)
        && !is_doubtful(right)
    {
        return Ok([a, b].concat().into());
    }
    if is_null(a) || is_null(b) {
        return Ok(Value::from(()));
    }
    if !(a.is_number() && b.is_number()) {
        return date_arithmetic(symbol, a, b)
            .ok_or_else(|| refusal(format!("{symbol} cannot be used on {} and {}", describe(left), describe(right))));
    }
    let as_whole = |number: &Value| number.as_i64().filter(|_| number.is_integer());
    if let Some(result) = as_whole(a).zip(as_whole(b)).and_then(|(a, b)| whole(a, b)) {
        return Ok(result.into());
    }
    let (a, b): (f64, f64) = (a.clone().try_into()?, b.clone().try_into()?);
    match any(a, b) {
        result if result.is_finite() && matches!(symbol, "+" | "-") => {
            Ok(rounded_sum(result, a.abs().max(b.abs())).into())
        }
        result if result.is_finite() => Ok(rounded(result).into()),
        _ => Err(refusal(format!("{left} {symbol} {right} has no answer"))),
    }
}

/// None where a null makes the comparison meaningless.
fn compare(left: &Value, right: &Value) -> Result<Option<Ordering>, Error> {
    let is_clear = !is_doubtful(left) && !is_doubtful(right);
    match (typed(left), typed(right)) {
        (a, b) if is_clear && (is_dated(left) || is_dated(right)) && !is_null(a) && !is_null(b) => {
            let (a, b) = to_moment(a).zip(to_moment(b)).ok_or_else(|| {
                refusal(format!(
                    "{} cannot be compared with {}; write a date as \"2026-07-23\"",
                    describe(left),
                    describe(right)
                ))
            })?;
            Ok(Some(a.cmp(&b)))
        }
        (a, b) if is_clear && a.kind() == b.kind() && !a.is_none() && !a.is_undefined() => Ok(Some(a.cmp(b))),
        (a, b) if is_null(a) || is_null(b) => Ok(None),
        _ => Err(refusal(format!("{} cannot be compared with {}", describe(left), describe(right)))),
    }
}

pub fn equal(left: &Value, right: &Value) -> Result<Option<bool>, Error> {
    // A cell is never a bare `none`, so one here was written in the template to test for null.
    if left.is_none() || right.is_none() {
        return Ok(Some(is_null(typed(left)) == is_null(typed(right))));
    }
    // Against text, a cell counts as it is spelled: `row.paid == "yes"`. Against a date it counts as its date.
    let cell_and_text = |cell: &Value, text: &Value| {
        let are_dates = (is_dated(cell) || is_doubtful(cell)) && to_moment(text).is_some();
        Some(cell.downcast_object_ref::<Spelled>()?.text.eq_ignore_ascii_case(text.as_str()?)).filter(|_| !are_dates)
    };
    match cell_and_text(left, right).or_else(|| cell_and_text(right, left)) {
        Some(same) => Ok(Some(same)),
        None => Ok(compare(left, right)?.map(Ordering::is_eq)),
    }
}

fn contains(item: &Value, whole: &Value) -> Result<bool, Error> {
    if let Some(text) = spelled(whole).as_str() {
        return Ok(text.contains(&*display(item)?));
    }
    // A list may mix types, but one with nothing that could be equal is a mistake.
    let mut mismatch = None;
    let mut is_comparable = false;
    for candidate in whole.try_iter()? {
        match equal(item, &candidate) {
            Ok(Some(true)) => return Ok(true),
            Ok(_) => is_comparable = true,
            Err(error) => mismatch = Some(error),
        }
    }
    mismatch.filter(|_| !is_comparable).map_or(Ok(false), Err)
}

/// Whether there is a `sort`, "filter" or "test", of this name.
pub fn has(sort: &str, name: &str) -> bool {
    super::PLAIN.empty_state().perform_test(sort, &[name.into()]).unwrap_or(false)
}
