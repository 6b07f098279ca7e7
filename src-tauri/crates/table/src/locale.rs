use serde::Deserialize;

use crate::date::DateOrder;
use crate::number::DecimalMark;
use crate::value::Reading;

/// Whose way of writing numbers and dates a file follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, schemars::JsonSchema)]
pub enum Locale {
    #[serde(rename = "en-US")]
    #[schemars(title = "1,234.5 and 12/31/2026 (United States)")]
    UnitedStates,
    #[serde(rename = "en-GB")]
    #[schemars(title = "1,234.5 and 31/12/2026 (UK, India, Australia)")]
    Britain,
    #[serde(rename = "de-DE")]
    #[schemars(title = "1.234,5 and 31.12.2026 (most of Europe, Brazil)")]
    Germany,
    #[serde(rename = "fr-FR")]
    #[schemars(title = "1 234,5 and 31/12/2026 (France)")]
    France,
    #[serde(rename = "zh-CN")]
    #[schemars(title = "1,234.5 and 26-12-31 (East Asia)")]
    China,
}

impl Locale {
    pub(crate) fn readings(self) -> [Reading; 2] {
        let (mark, order) = match self {
            Locale::UnitedStates => (DecimalMark::Point, DateOrder::MonthFirst),
            Locale::Britain => (DecimalMark::Point, DateOrder::DayFirst),
            Locale::Germany | Locale::France => (DecimalMark::Comma, DateOrder::DayFirst),
            Locale::China => (DecimalMark::Point, DateOrder::YearFirst),
        };
        [Reading::Number(mark), Reading::Date(order)]
    }
}
