//! Numbers as people write them.

use serde::{Deserialize, Serialize};

use crate::Value;

/// Beyond this many digits a whole number is an id: a spreadsheet could not calculate with it.
const MAX_WHOLE_DIGITS: usize = 15;
/// A longer whole number after a `+` is a phone number.
const MAX_SIGNED_DIGITS: usize = 5;
const MAX_FLOAT_DIGITS: usize = 17;
/// The most decimal places that a spreadsheet's format may have.
const MAX_PLACES: usize = 30;
pub(crate) const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark itself, and the one that then groups thousands.
    fn and_group(self) -> (char, char) {
        match self {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        }
    }
}

/// A number taken apart: `-$1,234.50` is negative, with the unit `$`, the whole `1,234` and the fraction `50`.
struct Spelling<'a> {
    is_negative: bool,
    has_plus: bool,
    unit: Option<char>,
    unit_leads: bool,
    whole: &'a str,
    fraction: Option<&'a str>,
    exponent: Option<i32>,
}

impl<'a> Spelling<'a> {
    fn of(text: &'a str, mark: DecimalMark) -> Option<Spelling<'a>> {
        let without_minus = |text: &'a str| text.strip_prefix(['-', '−']);
        let unsigned = without_minus(text).or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
        // Accounting systems put the sign last.
        let unsigned = unsigned.or_else(|| text.strip_suffix('-'));
        let positive = text.strip_prefix('+').filter(|_| unsigned.is_none());
        let (mut is_negative, has_plus, text) =
            (unsigned.is_some(), positive.is_some(), unsigned.or(positive).unwrap_or(text));
        let leading = text.chars().next().filter(|c| CURRENCIES.contains(c));
        let unit = leading.or(text.chars().next_back().filter(|c| *c == '%' || CURRENCIES.contains(c)));
        let mut text = match unit {
            Some(unit) => text.strip_prefix(unit).or(text.strip_suffix(unit))?.trim(),
            None => text,
        };
        if let Some(rest) = without_minus(text).filter(|_| leading.is_some() && !is_negative) {
            (is_negative, text) = (true, rest);
        }
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i16>().ok()?.into())),
            None => (text, None),
        };
        let (decimal, group) = mark.and_group();
        let (whole, fraction) = mantissa.split_once(decimal).map_or((mantissa, None), |(w, f)| (w, Some(f)));
        let mut groups = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
        let (first, last) = (groups.next()?, groups.next_back());
        let is_group = |digits: &str, length| digits.len() == length && is_digits(digits);
        // India groups all but the last three digits in twos.
        let is_grouped = |length| first.len() <= length && groups.clone().all(|digits| is_group(digits, length));
        let is_bare = fraction.is_none() && unit.is_none();
        let is_phone = has_plus && is_bare && whole.len() > MAX_SIGNED_DIGITS;
        // Such as the part number 12E34. A program would have written 1.2E35.
        let is_code = exponent.is_some() && is_bare && whole.len() > 1;
        let well_formed = (is_digits(first) || whole.is_empty() && fraction.is_some())
            && !(first.starts_with('0') && whole.len() > 1)
            && last.is_none_or(|last| is_group(last, 3) && (is_grouped(3) || whole.contains(',') && is_grouped(2)))
            && !(is_phone || is_code)
            && fraction.is_none_or(is_digits);
        well_formed.then_some(Spelling {
            is_negative,
            has_plus,
            unit,
            unit_leads: leading.is_some(),
            whole,
            fraction,
            exponent,
        })
    }

    fn value(&self) -> Option<Value<'static>> {
        let sign = if self.is_negative { "-" } else { "" };
        let whole: String = self.whole.chars().filter(char::is_ascii_digit).collect();
        let exponent = if self.unit == Some('%') { Some(self.exponent.unwrap_or(0) - 2) } else { self.exponent };
        if self.fraction.is_none() && exponent.is_none() {
            return format!("{sign}{whole}").parse().ok().filter(|_| whole.len() <= MAX_WHOLE_DIGITS).map(Value::Int);
        }
        let plain = format!("{sign}{whole}.{}e{}", self.fraction.unwrap_or("0"), exponent.unwrap_or(0));
        plain.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float)
    }
}

/// Reads `-1,234.5`, `1.234,5 €`, `(12)`, `7%` or `2e3`. A code with a leading zero, or a long id, is no number.
pub(crate) fn parse(text: &str, mark: DecimalMark) -> Option<Value<'static>> {
    parse_plain(text, mark).or_else(|| Spelling::of(text, mark)?.value())
}

/// Nearly every number is only a few digits and a mark, and those are read without allocating.
fn parse_plain(text: &str, mark: DecimalMark) -> Option<Value<'static>> {
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    if !matches!(digits, [b'0'] | [b'0', b'.' | b',', ..] | [b'1'..=b'9', ..]) || digits.len() > MAX_WHOLE_DIGITS {
        return None;
    }
    let (mut units, mut scale) = (0, None);
    for &byte in digits {
        match byte {
            b'0'..=b'9' => (units, scale) = (units * 10 + i64::from(byte - b'0'), scale.map(|scale| scale * 10)),
            _ if char::from(byte) == mark.and_group().0 && scale.is_none() => scale = Some(1_i64),
            _ => return None,
        }
    }
    let units = if digits.len() < text.len() { -units } else { units };
    match scale {
        None => Some(Value::Int(units)),
        Some(1) => None,
        // Both are exact as floats, so the quotient is the float nearest to the decimal.
        Some(scale) => Some(Value::Float(units as f64 / scale as f64)),
    }
}

/// The spreadsheet format that shows a number as `text` does. None where a spreadsheet would lose digits of it.
pub(crate) fn display_format(text: &str, mark: DecimalMark) -> Option<String> {
    let Spelling { has_plus, unit, unit_leads, whole, fraction, exponent, .. } = Spelling::of(text, mark)?;
    let digits = whole.bytes().chain(fraction.unwrap_or("").bytes()).filter(u8::is_ascii_digit);
    if digits.skip_while(|digit| *digit == b'0').count() > MAX_FLOAT_DIGITS {
        return None;
    }
    let whole = if whole.bytes().all(|byte| byte.is_ascii_digit()) { "0" } else { "#,##0" };
    let fraction = fraction.map_or(String::new(), |digits| format!(".{}", "0".repeat(digits.len().min(MAX_PLACES))));
    let number = format!("{whole}{fraction}{}", if exponent.is_some() { "E+00" } else { "" });
    let format = match unit {
        None => number,
        Some('%') => format!("{number}%"),
        Some(unit) if unit_leads => format!("\"{unit}\"{number}"),
        Some(unit) => format!("{number}\" {unit}\""),
    };
    Some(if has_plus { format!("+{format};-{format}") } else { format })
}

pub(crate) fn is_digits(text: &str) -> bool {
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
