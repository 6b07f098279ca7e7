//! A date calculates as its ISO text, which compares and sorts rightly as it is.

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Span, Unit};
use minijinja::Value;

use super::{Arguments, Function, Outcome, function};
use crate::template::guard::typed;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// A spreadsheet's codes for the parts of a date and a time, the longest first.
const CODES: [(&str, &str); 15] = [
    ("am/pm", "%p"),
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
    ("hh", "%H"),
    ("h", "%-H"),
    ("ss", "%S"),
    ("s", "%-S"),
];

pub const FUNCTIONS: &[Function] = &[
    function(
        "TODAY()",
        "The day on which the run began. Add a number to a date for days, or subtract two dates.",
        ("TODAY() + 7 - TODAY()", "7"),
        |a| Err(a.refuse("takes no arguments")),
    ),
    function(
        "NOW()",
        "The same, with its time.",
        ("HOUR(NOW()) < 24", "true"),
        |a| Err(a.refuse("takes no arguments")),
    ),
    function(
        "DATE(year, month, day)",
        "A date from its parts. Month 13 is next January, and day 0 the last of the month before.",
        ("DATE(2026, 14, 0)", "2027-01-31"),
        |a| answer(a, from_parts(a.whole(0)?, a.whole(1)?, a.whole(2)?)),
    ),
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
    function("HOUR(date)", "The hour of its time.", (r#"HOUR("2026-07-02 13:05")"#, "13"), |a| {
        Ok(a.moment(0)?.hour().into())
    }),
    function("MINUTE(date)", "The minute of its time.", (r#"MINUTE("2026-07-02 13:05")"#, "5"), |a| {
        Ok(a.moment(0)?.minute().into())
    }),
    function(
        "WEEKDAY(date, [2])",
        "From 1 for Sunday to 7 for Saturday. With 2, from 1 for Monday.",
        (r#"WEEKDAY("2026-07-02")"#, "5"),
        |a| match if a.has(1) { a.whole(1)? } else { 1 } {
            1 => Ok(a.date(0)?.weekday().to_sunday_one_offset().into()),
            2 => Ok(a.date(0)?.weekday().to_monday_one_offset().into()),
            _ => Err(a.refuse("counts from Sunday with 1, or from Monday with 2")),
        },
    ),
    function("ISOWEEKNUM(date)", "Its week of the year.", (r#"ISOWEEKNUM("2026-07-02")"#, "27"), |a| {
        Ok(a.date(0)?.iso_week_date().week().into())
    }),
    function("DAYS(end, start)", "The days from start to end.", (r#"DAYS("2026-03-01", "2026-02-01")"#, "28"), |a| {
        Ok((a.date(0)? - a.date(1)?).get_days().into())
    }),
    function(
        "DATEDIF(start, end, unit)",
        r#"The whole years ("Y"), months ("M") or days ("D") from start to end."#,
        (r#"DATEDIF("1990-07-03", "2026-07-02", "Y")"#, "35"),
        |a| {
            let (start, end) = (a.date(0)?, a.date(1)?);
            let span = |unit| start.until((unit, end)).map_err(|error| a.refuse(error));
            match &*a.text(2)?.to_uppercase() {
                "Y" => Ok(span(Unit::Year)?.get_years().into()),
                "M" => Ok(span(Unit::Month)?.get_months().into()),
                "D" => Ok(span(Unit::Day)?.get_days().into()),
                _ => Err(a.refuse(r#"counts in "Y", "M" or "D""#)),
            }
        },
    ),
    function(
        "NETWORKDAYS(start, end)",
        "The days from Monday to Friday between them, with both ends counted.",
        (r#"NETWORKDAYS("2026-07-02", "2026-07-13")"#, "8"),
        |a| {
            let (start, end) = (a.date(0)?, a.date(1)?);
            Ok(if start <= end { working_days(start, end) } else { -working_days(end, start) }.into())
        },
    ),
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

fn from_parts(year: i64, month: i64, day: i64) -> Option<Date> {
    let first = months_later(Date::new(year.try_into().ok()?, 1, 1).ok()?, month.checked_sub(1)?)?;
    first.checked_add(Span::new().try_days(day.checked_sub(1)?).ok()?).ok()
}

fn working_days(start: Date, end: Date) -> i32 {
    let since_monday = |days: i32| days / 7 * 5 + (days % 7).min(5);
    let before = i32::from(start.weekday().to_monday_zero_offset());
    since_monday(before + (end - start).get_days() + 1) - since_monday(before)
}

/// A date with no time is at midnight. A zone is passed over, as it is in a cell.
pub fn to_moment(value: &Value) -> Option<DateTime> {
    let text = typed(value).as_str().filter(|text| rowmill_table::is_iso(text))?;
    text.trim_end_matches('Z').parse().or_else(|_| text[..10].parse()).ok()
}

/// A date plus or minus days, or the days between two dates. Hours are fractions of a day. None for
/// anything else.
pub fn date_arithmetic(symbol: &str, left: &Value, right: &Value) -> Option<Value> {
    let days_in = |value: &Value| f64::try_from(typed(value).clone()).ok();
    let later = |moment: DateTime, days: f64| {
        let moment =
            moment.checked_add(SignedDuration::try_from_secs_f64((days * SECONDS_IN_A_DAY).round()).ok()?).ok()?;
        let (date, time) = (moment.date(), moment.time());
        Some(if time == Time::midnight() { date.to_string() } else { format!("{date} {time}") }.into())
    };
    match (symbol, to_moment(left), to_moment(right)) {
        ("-", Some(end), Some(start)) => {
            let days = end.duration_since(start).as_secs_f64() / SECONDS_IN_A_DAY;
            Some(if days.fract() == 0.0 { (days as i64).into() } else { days.into() })
        }
        ("-", Some(moment), None) => later(moment, -days_in(right)?),
        ("+", Some(moment), None) => later(moment, days_in(right)?),
        ("+", None, Some(moment)) => later(moment, days_in(left)?),
        _ => None,
    }
}

pub fn formatted(moment: DateTime, format: &str) -> String {
    moment.strftime(&strftime_format(format)).to_string()
}

fn strftime_format(format: &str) -> String {
    let (mut converted, mut rest, mut previous) = (String::new(), format, "");
    let has_half_days = format.to_lowercase().contains("am/pm");
    while let Some(next) = rest.chars().next() {
        let starts = |code: &str| rest.get(..code.len()).is_some_and(|start| start.eq_ignore_ascii_case(code));
        let Some(&(code, meaning)) = CODES.iter().find(|(code, _)| starts(code)) else {
            converted += if next == '%' { "%%" } else { &rest[..next.len_utf8()] };
            rest = &rest[next.len_utf8()..];
            continue;
        };
        rest = &rest[code.len()..];
        // After hours or before seconds, the code for months stands for minutes.
        let is_in_time = previous.starts_with('h') || rest.starts_with(":s");
        converted += &match code {
            "m" | "mm" if is_in_time => meaning.replace('m', "M"),
            "h" | "hh" if has_half_days => meaning.replace('H', "I"),
            _ => meaning.to_owned(),
        };
        previous = code;
    }
    converted
}
