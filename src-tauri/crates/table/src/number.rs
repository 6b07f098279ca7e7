//! Numbers as people write them.

use serde::{Deserialize, Serialize};

use crate::Value;

/// Beyond this many digits a whole number is an id: a spreadsheet could not calculate with it.
const MAX_WHOLE_DIGITS: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

/// Reads `-1,234.5`, `1.234,5` or `2e3`. A code with a leading zero, or a long id, is no number.
pub(crate) fn parse(text: &str, mark: DecimalMark) -> Option<Value<'static>> {
    let (decimal, group) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mantissa = unsigned.split(['e', 'E']).next()?;
    let (whole, fraction) = mantissa.split_once(decimal).map_or((mantissa, None), |(w, f)| (w, Some(f)));
    let is_group_mark = |c: char| c == group || matches!(c, ' ' | '\u{a0}' | '\u{202f}');
    let mut groups = whole.split(is_group_mark);
    let first = groups.next()?;
    let grouped = first.len() < whole.len();
    let well_formed = (is_digits(first) || whole.is_empty() && fraction.is_some())
        && !(first.starts_with('0') && whole.len() > 1)
        && (!grouped || first.len() <= 3 && groups.all(|digits| digits.len() == 3 && is_digits(digits)))
        && fraction.is_none_or(is_digits);
    if !well_formed {
        return None;
    }
    let respelled;
    let mut plain = text;
    if grouped || mark == DecimalMark::Comma {
        respelled = text.replace(is_group_mark, "").replace(decimal, ".");
        plain = &respelled;
    }
    if fraction.is_none() && mantissa.len() == unsigned.len() {
        let digits = plain.trim_start_matches('-').len();
        return plain.parse().ok().filter(|_| digits <= MAX_WHOLE_DIGITS).map(Value::Int);
    }
    plain.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A count for people to read: `1,240`.
pub fn thousands(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// "1 row", "1,240 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}
