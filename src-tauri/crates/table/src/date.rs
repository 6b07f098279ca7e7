//! Dates as people write them.

use jiff::SignedDuration;
use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use crate::months;
use crate::number::is_digits;

/// Words between the parts of a date, as in `2 de julio de 2026` and `the 2nd of July 2026`.
const FILLERS: [&str; 4] = ["de", "del", "of", "the"];
const ORDINAL_ENDINGS: [&str; 6] = ["st", "nd", "rd", "th", "er", "º"];
/// As in Excel, 29 is 2029 and 30 is 1930.
const FIRST_SHORT_YEAR_OF_LAST_CENTURY: i16 = 30;

/// How to read three numbers that do not start with a whole year.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
    /// Only dates that need no order are read.
    Unknown,
    /// A spreadsheet's count of days, such as 46226. It is never inferred, since it is also a number.
    Serial,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment {
    pub date: Date,
    pub time: Option<Time>,
    /// Whether the text names a time zone. The date and time are as written, in that zone.
    pub is_zoned: bool,
}

/// Reads `2026-07-02`, `2/7/26`, `02.07.2026`, `2-Jul-26`, `2. Juli 2026` or `Thu, July 2nd, 2026`, with or without a time.
pub(crate) fn parse(text: &str, order: DateOrder) -> Option<Moment> {
    if order == DateOrder::Serial
        && let Ok(days) = text.parse()
    {
        return from_serial(days);
    }
    let Some(colon) = text.find(':') else {
        return Some(Moment { date: parse_date(text, order)?, time: None, is_zoned: false });
    };
    let (date, time) = text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let date = parse_date(date.strip_suffix(['T', ' '])?, order)?;
    let (time, is_zoned) = parse_time(time)?;
    Some(Moment { date, time: Some(time), is_zoned })
}

fn from_serial(days: f64) -> Option<Moment> {
    // From 1927 to 2173, which leaves out years and counts.
    let days = Some(days).filter(|days| (10_000.0..100_000.0).contains(days))?;
    let moment =
        Date::constant(1899, 12, 30).at(0, 0, 0, 0) + SignedDuration::from_secs((days * 86_400.0).round() as i64);
    Some(Moment { date: moment.date(), time: (days.fract() != 0.0).then(|| moment.time()), is_zoned: false })
}

/// Whether the text starts as an ISO date does, and so reads the same in every order.
pub(crate) fn starts_with_year(text: &str) -> bool {
    text.get(..4).is_some_and(is_digits)
}

/// Whether the text starts as `2026-07-02` does.
pub fn is_iso(text: &str) -> bool {
    text.get(..10).is_some_and(|date| date.split('-').map(str::len).eq([4, 2, 2]) && date.parse::<Date>().is_ok())
}

fn parse_date(text: &str, order: DateOrder) -> Option<Date> {
    let words = text.split(['-', '/', '.', ' ', ',', '\u{a0}', '年', '月', '日']);
    let mut words = words.rev().filter(|word| !word.is_empty() && !FILLERS.contains(word));
    let (c, b, a) = (words.next()?, words.next()?, words.next()?);
    if !is_digits(c) || !words.all(months::is_weekday) {
        return None;
    }
    let has_name = !is_digits(a) || !is_digits(b);
    // 1.2.10 is a version, and 10 11 12 or 1,2,2026 a list.
    if !has_name
        && (text.trim_end_matches([',', ' ']).contains([',', ' ']) && !text.contains(". ")
            || text.contains('.') && a.len() + b.len() + c.len() < 6)
    {
        return None;
    }
    let (year, month, day) = match order {
        _ if a.len() == 4 && is_digits(a) => (a, b, c),
        _ if months::month(a).is_some() => (c, a, b),
        _ if months::month(b).is_some() => (c, b, a),
        DateOrder::DayFirst => (c, b, a),
        DateOrder::MonthFirst => (c, a, b),
        DateOrder::YearFirst if text.contains('-') => (a, b, c),
        DateOrder::YearFirst | DateOrder::Unknown | DateOrder::Serial => return None,
    };
    let month = months::month(month).or_else(|| two_digits(month))?;
    let day = ORDINAL_ENDINGS.iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year @ 1000..) => year,
        (2, year @ ..FIRST_SHORT_YEAR_OF_LAST_CENTURY) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    Date::new(year, month, two_digits(day)?).ok()
}

/// The time, and whether a zone follows it.
fn parse_time(text: &str) -> Option<(Time, bool)> {
    let (clock, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len()));
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let mut parts = clock.splitn(3, ':').map(two_digits);
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let nanosecond = fraction.parse::<i32>().ok()? * 10_i32.pow(9_u32.checked_sub(fraction.len() as u32)?);
    let is_offset = |text: &str| text.strip_prefix(['+', '-']).is_some_and(|offset| offset.split(':').all(is_digits));
    let (hour, is_zoned) = match rest.trim() {
        "" => (hour, false),
        "AM" | "am" | "a.m." if hour <= 12 => (hour % 12, false),
        "PM" | "pm" | "p.m." if hour <= 12 => (hour % 12 + 12, false),
        zone if matches!(zone, "Z" | "UTC" | "GMT") || is_offset(zone) => (hour, true),
        _ => return None,
    };
    Some((Time::new(hour, minute, second, nanosecond).ok()?, is_zoned))
}

fn two_digits(text: &str) -> Option<i8> {
    text.parse().ok().filter(|_| text.len() <= 2 && is_digits(text))
}
