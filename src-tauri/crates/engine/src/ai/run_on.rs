use std::borrow::Cow;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(into = "Value", try_from = "Value")]
#[ts(type = r#""test" | 1 | 10 | 20 | 100 | "all""#)]
pub enum RunOn {
    /// A run makes no call. Only tests do.
    #[default]
    Test,
    First(usize),
    All,
}

impl RunOn {
    pub(crate) fn rows(self) -> usize {
        match self {
            RunOn::Test => 0,
            RunOn::First(count) => count,
            RunOn::All => usize::MAX,
        }
    }
}

impl FromStr for RunOn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<RunOn, Self::Err> {
        match (text, text.parse()) {
            ("test", _) => Ok(RunOn::Test),
            ("all", _) => Ok(RunOn::All),
            (_, Ok(count @ 1..)) => Ok(RunOn::First(count)),
            _ => Err("expected all, or a number of rows"),
        }
    }
}

impl TryFrom<Value> for RunOn {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<RunOn, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<RunOn> for Value {
    fn from(run_on: RunOn) -> Value {
        match run_on {
            RunOn::Test => "test".into(),
            RunOn::First(count) => count.into(),
            RunOn::All => "all".into(),
        }
    }
}

impl JsonSchema for RunOn {
    fn schema_name() -> Cow<'static, str> {
        "RunOn".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let counts = [1, 10, 20, 100].map(|count| json!({ "const": count, "title": count.to_string() }));
        let choices = [
            &[json!({ "const": "test", "title": "Test only" })],
            &counts[..],
            &[json!({ "const": "all", "title": "All" })],
        ];
        json_schema!({ "oneOf": choices.concat() })
    }
}
