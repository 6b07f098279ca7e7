//! A workbook's typed cells, as the text that stands for them.

use calamine::{Data, ExcelDateTime};

use crate::{Cell, Cells};

const SECONDS_PER_DAY: f64 = 86_400.0;

/// Adds `data` to `row`. `format` is the cell's number format, where that is known.
pub(super) fn push(row: &mut Cells, data: &Data, format: Option<&str>) {
    // A postcode or an account number is often a number that is shown with leading zeros.
    let padding = format.filter(|code| code.bytes().all(|byte| byte == b'0')).map_or(0, str::len);
    match data {
        Data::Empty => row.push(Cell::Text("")),
        Data::String(text) | Data::DateTimeIso(text) => row.push(Cell::Text(text)),
        Data::Float(number) if padding > 1 && number.fract() == 0.0 => {
            row.push(Cell::Text(&format!("{number:0padding$}")))
        }
        Data::Float(number) if !number.is_finite() => row.push(Cell::Text("#NUM!")),
        Data::Float(_) | Data::Int(_) | Data::Bool(_) => row.push(Cell::Json(&data.to_string())),
        Data::DateTime(moment) => row.push(Cell::Text(&iso(moment))),
        Data::DurationIso(text) => row.push(Cell::Text(&iso_seconds(text).map_or_else(|| text.clone(), clock))),
        Data::Error(error) => row.push(Cell::Text(&error.to_string())),
    }
}

fn iso(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock(moment.as_f64() * SECONDS_PER_DAY);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date}T{hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date}T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

/// The length of `PT10H10M10S`.
fn iso_seconds(text: &str) -> Option<f64> {
    text.parse::<jiff::SignedDuration>().ok().map(|duration| duration.as_secs_f64())
}

/// `255:10:10`.
fn clock(seconds: f64) -> String {
    let (sign, millis) = (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1000.0).round() as u64);
    let (seconds, fraction) = (millis / 1000, millis % 1000);
    let fraction = if fraction == 0 { String::new() } else { format!(".{fraction:03}") };
    format!("{sign}{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
