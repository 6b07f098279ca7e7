use minijinja::Value;
use rowmill_table::{Table, thousands};

use super::{Arguments, Function, Outcome, function, to_moment};
use crate::template::guard::{describe, typed};
use crate::template::{rounded, rounded_sum};

pub const FUNCTIONS: &[Function] = &[
    function(
        "ROUND(number, [digits])",
        "To the nearest, with halves away from zero.",
        ("ROUND(2.675, 2)", "2.68"),
        |a| round(a, f64::round),
    ),
    function("ROUNDUP(number, [digits])", "Away from zero.", ("ROUNDUP(1.01)", "2"), |a| {
        round(a, |number| number.abs().ceil().copysign(number))
    }),
    function("ROUNDDOWN(number, [digits])", "Towards zero.", ("ROUNDDOWN(1299, -2)", "1200"), |a| round(a, f64::trunc)),
    function("CEILING(number, step)", "Up to a multiple of the step.", ("CEILING(1.01, 0.05)", "1.05"), |a| {
        result(a, rounded(a.number(0)? / a.number(1)?).ceil() * a.number(1)?)
    }),
    function("FLOOR(number, step)", "Down to a multiple of the step.", ("FLOOR(37, 10)", "30"), |a| {
        result(a, rounded(a.number(0)? / a.number(1)?).floor() * a.number(1)?)
    }),
    function("INT(number)", "Down to a whole number.", ("INT(-1.5)", "-2"), |a| result(a, a.number(0)?.floor())),
    function("ABS(number)", "Without its sign.", ("ABS(-5)", "5"), |a| result(a, a.number(0)?.abs())),
    function("MOD(number, divisor)", "The remainder.", ("MOD(7, 3)", "1"), |a| {
        result(a, a.number(0)? - a.number(1)? * (a.number(0)? / a.number(1)?).floor())
    }),
    function("POWER(number, power)", "Raised to a power.", ("POWER(2, 10)", "1024"), |a| {
        result(a, a.number(0)?.powf(a.number(1)?))
    }),
    function("SQRT(number)", "The square root.", ("SQRT(2.25)", "1.5"), |a| result(a, a.number(0)?.sqrt())),
    function("LN(number)", "The natural logarithm.", ("LN(1)", "0"), |a| result(a, a.number(0)?.ln())),
    function("LOG10(number)", "The logarithm to base 10.", ("LOG10(1000)", "3"), |a| result(a, a.number(0)?.log10())),
    function("EXP(number)", "e to this power.", ("EXP(0)", "1"), |a| result(a, a.number(0)?.exp())),
    function("SUM(number, …)", "Of numbers and lists, leaving out nulls.", ("SUM(1, [2, 3], none)", "6"), |a| {
        of_all(a, |all| Some(sum(all)))
    }),
    function("AVERAGE(number, …)", "The same, for their mean.", ("AVERAGE(1, 2, none)", "1.5"), |a| {
        of_all(a, |all| (!all.is_empty()).then(|| sum(all) / all.len() as f64))
    }),
    function("MEDIAN(number, …)", "The same, for the one in the middle.", ("MEDIAN(9, 1, 2, 4)", "3"), |a| {
        of_all(a, |all| {
            all.sort_by(f64::total_cmp);
            Some(all.get(all.len() / 2)?.midpoint(all[(all.len() - 1) / 2]))
        })
    }),
    function("COUNTA(value, …)", "How many are not blank.", (r#"COUNTA(1, "", ["a", none])"#, "2"), |a| {
        Ok(a.spread(0).count().into())
    }),
    function("MIN(number, …)", "The smallest, or the earliest date.", ("MIN(3, 1.5)", "1.5"), |a| {
        dates_in(a).and_then(Iterator::min).map_or_else(|| of_all(a, |all| all.iter().copied().reduce(f64::min)), Ok)
    }),
    function("MAX(number, …)", "The largest, or the latest date.", ("MAX(3, 1.5)", "3"), |a| {
        dates_in(a).and_then(Iterator::max).map_or_else(|| of_all(a, |all| all.iter().copied().reduce(f64::max)), Ok)
    }),
    function(
        "VALUE(text)",
        "The number that a text spells, with a point for its decimal mark. It may have a currency sign or a %.",
        (r#"VALUE("$1,200.50")"#, "1200.5"),
        value,
    ),
];

/// A whole number where it is one, so that it can index a list.
fn result(a: &Arguments, number: f64) -> Outcome {
    match rounded(number) {
        number if !number.is_finite() => Err(a.refuse("has no answer for these numbers")),
        number if number.fract() == 0.0 && number.abs() < 1e15 => Ok((number as i64).into()),
        number => Ok(number.into()),
    }
}

fn round(a: &Arguments, to_whole: fn(f64) -> f64) -> Outcome {
    result(a, round_to(a.number(0)?, if a.has(1) { a.whole(1)?.clamp(-15, 15) as i32 } else { 0 }, to_whole))
}

/// 2.675 is held as a little less than that, which rounding to 15 digits first makes up for.
fn round_to(number: f64, digits: i32, to_whole: fn(f64) -> f64) -> f64 {
    let scale = 10f64.powi(digits);
    to_whole(rounded(number * scale)) / scale
}

fn of_all(a: &Arguments, combine: fn(&mut [f64]) -> Option<f64>) -> Outcome {
    let mut numbers = a.spread(0).map(|value| a.number_in(&value)).collect::<Result<Vec<_>, _>>()?;
    combine(&mut numbers).map_or(Ok(Value::from(())), |number| result(a, number))
}

fn sum(numbers: &[f64]) -> f64 {
    rounded_sum(numbers.iter().sum(), numbers.iter().fold(0.0, |largest, number| number.abs().max(largest)))
}

/// The arguments, if all are dates.
fn dates_in(a: &Arguments) -> Option<impl Iterator<Item = Value>> {
    a.spread(0).all(|value| to_moment(&value).is_some()).then(|| a.spread(0).map(|value| typed(&value).clone()))
}

fn value(a: &Arguments) -> Outcome {
    let given = a.filled(0)?;
    if typed(given).is_number() {
        return Ok(typed(given).clone());
    }
    let text = a.text(0)?;
    let bare = text.replace(['$', '€', '£', '¥', '%'], "");
    let number = bare
        .trim()
        .parse()
        .ok()
        .or_else(|| Table::of_texts("", [("", Some(bare.as_str()))]).columns()[0].value(0).as_f64());
    let number: f64 = number.ok_or_else(|| a.refuse(format!("finds no number in {}", describe(given))))?;
    result(a, if text.contains('%') { number / 100.0 } else { number })
}

/// `number` in a spreadsheet's `format`, which may have text before and after its digits, and a second
/// part after `;` for negative numbers. None for a format that does more.
pub fn formatted(number: f64, format: &str) -> Option<String> {
    let (number, format) = match format.split(';').collect::<Vec<_>>()[..] {
        [_, negative] if number < 0.0 => (-number, negative),
        [format] | [format, _] => (number, format),
        _ => return None,
    };
    let (start, end) = (format.find(['0', '#'])?, format.rfind(['0', '#'])? + 1);
    let (whole, decimals) = format[start..end].split_once('.').unwrap_or((&format[start..end], ""));
    if !whole.chars().all(|c| "0#,".contains(c)) || !decimals.chars().all(|c| "0#".contains(c)) {
        return None;
    }
    let places = decimals.len().min(15);
    let scaled = round_to(number * if format.contains('%') { 100.0 } else { 1.0 }, places as i32, f64::round);
    let digits = format!("{:.places$}", scaled.abs());
    let (units, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let units = match units.parse() {
        Ok(units) if whole.contains(',') => thousands(units),
        _ => format!("{units:0>width$}", width = whole.matches('0').count()),
    };
    let fraction = format!("{:0<width$}", fraction.trim_end_matches('0'), width = decimals.matches('0').count());
    let (sign, point) = (if scaled < 0.0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    Some(format!("{sign}{}{units}{point}{fraction}{}", &format[..start], &format[end..]))
}
