//! Dates as people write them.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use crate::number::is_digits;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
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
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment {
    pub date: Date,
    pub time: Option<Time>,
    /// Whether the text names a time zone. The date and time are as written, in that zone.
    pub is_zoned: bool,
}

/// Reads `2026-07-02`, `2/7/26`, `02.07.2026`, `2-Jul-26` or `Thu, July 2nd, 2026`, with or without a time.
pub(crate) fn parse(text: &str, order: DateOrder) -> Option<Moment> {
    let Some(colon) = text.find(':') else {
        return Some(Moment { date: parse_date(text, order)?, time: None, is_zoned: false });
    };
    let (date, time) = text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let date = parse_date(date.strip_suffix(['T', ' '])?, order)?;
    let (time, is_zoned) = parse_time(time)?;
    Some(Moment { date, time: Some(time), is_zoned })
}

/// Whether the text starts as an ISO date does, and so reads the same in every order.
pub(crate) fn starts_with_year(text: &str) -> bool {
    text.get(..4).is_some_and(is_digits)
}

fn parse_date(text: &str, order: DateOrder) -> Option<Date> {
    let words = text.split(['-', '/', '.', ' ', ',']).filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| position_among(&WEEKDAYS, word).is_some());
    let (Some(a), Some(b), Some(c), None) = (words.next(), words.next(), words.next(), words.next()) else {
        return None;
    };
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
        _ if position_among(&MONTHS, a).is_some() => (c, a, b),
        _ if position_among(&MONTHS, b).is_some() => (c, b, a),
        DateOrder::DayFirst => (c, b, a),
        DateOrder::MonthFirst => (c, a, b),
        DateOrder::YearFirst if text.contains('-') => (a, b, c),
        DateOrder::YearFirst | DateOrder::Unknown => return None,
    };
    let month = position_among(&MONTHS, month).map(|position| position as i8 + 1).or_else(|| two_digits(month))?;
    let day = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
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
        "AM" | "am" if hour <= 12 => (hour % 12, false),
        "PM" | "pm" if hour <= 12 => (hour % 12 + 12, false),
        zone if matches!(zone, "Z" | "UTC" | "GMT") || is_offset(zone) => (hour, true),
        _ => return None,
    };
    Some((Time::new(hour, minute, second, nanosecond).ok()?, is_zoned))
}

fn two_digits(text: &str) -> Option<i8> {
    text.parse().ok().filter(|_| text.len() <= 2 && is_digits(text))
}

/// Which of `names` a word is, in full or shortened.
fn position_among(names: &[&str], word: &str) -> Option<usize> {
    if word.len() < 3 || is_digits(word) {
        return None;
    }
    names.iter().position(|name| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}
