//! A date calculates as its ISO text, which compares and sorts rightly as it is.

use jiff::Span;
use jiff::civil::Date;
use minijinja::Value;

use super::{Arguments, Function, Outcome, function};
use crate::template::guard::typed;

/// A spreadsheet's codes for the parts of a date, the longest first.
const CODES: [(&str, &str); 10] = [
    ("yyyy", "%Y"),
    ("yy", "%y"),
    ("mmmm", "%B"),
    ("mmm", "%b"),
    ("mm", "%m"),
    ("m", "%-m"),
    ("dddd", "%A"),
    ("ddd", "%a"),
    ("dd", "%d"),
    ("d", "%-d"),
];

pub const FUNCTIONS: &[Function] = &[
    function(
        "TODAY()",
        "The day on which the run began. Add a number to a date for days, or subtract two dates.",
        ("TODAY() + 7 - TODAY()", "7"),
        |a| Err(a.refuse("takes no arguments")),
    ),
    function("DATE(year, month, day)", "A date from its parts.", ("DATE(2026, 7, 2)", "2026-07-02"), |a| {
        let parts = (a.whole(0)?.try_into(), a.whole(1)?.try_into(), a.whole(2)?.try_into());
        answer(a, if let (Ok(year), Ok(month), Ok(day)) = parts { Date::new(year, month, day).ok() } else { None })
    }),
    function(
        "DATEVALUE(text, format)",
        r#"The date that a text spells in a format such as "dd/mm/yyyy"."#,
        (r#"DATEVALUE("03/04/2026", "dd/mm/yyyy")"#, "2026-04-03"),
        |a| {
            a.filled(0)?;
            answer(a, Date::strptime(strftime_format(&a.text(1)?), a.text(0)?.trim()).ok())
        },
    ),
    function("YEAR(date)", "Its year.", (r#"YEAR("2026-07-02")"#, "2026"), |a| Ok(a.date(0)?.year().into())),
    function("MONTH(date)", "Its month, from 1 to 12.", (r#"MONTH("2026-07-02")"#, "7"), |a| {
        Ok(a.date(0)?.month().into())
    }),
    function("DAY(date)", "Its day of the month.", (r#"DAY("2026-07-02")"#, "2"), |a| Ok(a.date(0)?.day().into())),
    function("WEEKDAY(date)", "From 1 for Sunday to 7 for Saturday.", (r#"WEEKDAY("2026-07-02")"#, "5"), |a| {
        Ok(a.date(0)?.weekday().to_sunday_one_offset().into())
    }),
    function("ISOWEEKNUM(date)", "Its week of the year.", (r#"ISOWEEKNUM("2026-07-02")"#, "27"), |a| {
        Ok(a.date(0)?.iso_week_date().week().into())
    }),
    function("DAYS(end, start)", "The days from start to end.", (r#"DAYS("2026-03-01", "2026-02-01")"#, "28"), |a| {
        Ok((a.date(0)? - a.date(1)?).get_days().into())
    }),
    function(
        "EDATE(date, months)",
        "The same day, some months later.",
        (r#"EDATE("2026-01-31", 1)"#, "2026-02-28"),
        |a| answer(a, months_later(a.date(0)?, a.whole(1)?)),
    ),
    function(
        "EOMONTH(date, months)",
        "The last day of the month, some months later.",
        (r#"EOMONTH("2026-07-02", 0)"#, "2026-07-31"),
        |a| answer(a, months_later(a.date(0)?, a.whole(1)?).map(|date| date.last_of_month())),
    ),
];

fn answer(a: &Arguments, date: Option<Date>) -> Outcome {
    date.map(|date| date.to_string().into())
        .ok_or_else(|| a.refuse(format!("finds no such date in {}", Value::from(a.values.to_vec()))))
}

fn months_later(date: Date, months: i64) -> Option<Date> {
    date.checked_add(Span::new().try_months(months).ok()?).ok()
}

pub fn to_date(value: &Value) -> Option<Date> {
    typed(value).as_str().filter(|text| text.get(4..5) == Some("-"))?.get(..10)?.parse().ok()
}

/// A date plus or minus days, or the days between two dates. None for anything else.
pub fn date_arithmetic(symbol: &str, left: &Value, right: &Value) -> Option<Value> {
    let later =
        |date: Date, days: i64| Some(date.checked_add(Span::new().try_days(days).ok()?).ok()?.to_string().into());
    match (symbol, to_date(left), to_date(right)) {
        ("-", Some(end), Some(start)) => Some((end - start).get_days().into()),
        ("-", Some(date), None) => later(date, typed(right).as_i64()?.checked_neg()?),
        ("+", Some(date), None) => later(date, typed(right).as_i64()?),
        ("+", None, Some(date)) => later(date, typed(left).as_i64()?),
        _ => None,
    }
}

pub fn formatted(date: Date, format: &str) -> String {
    date.strftime(&strftime_format(format)).to_string()
}

fn strftime_format(format: &str) -> String {
    let (mut converted, mut rest) = (String::new(), format);
    while let Some(next) = rest.chars().next() {
        let code =
            CODES.iter().find(|(code, _)| rest.get(..code.len()).is_some_and(|start| start.eq_ignore_ascii_case(code)));
        let (length, meaning) = code
            .map_or((next.len_utf8(), if next == '%' { "%%" } else { &rest[..next.len_utf8()] }), |(code, meaning)| {
                (code.len(), meaning)
            });
        converted += meaning;
        rest = &rest[length..];
    }
    converted
}
