//! Lenient reading, since providers leave out what is empty and add fields without notice.

use std::collections::HashSet;
use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use crate::{Fault, FaultKind, Source, ToolCall};

pub fn unreadable(cause: impl Display) -> Fault {
    Fault::new(FaultKind::Lost, format!("the reply is not in this kind of provider's format: {cause}"))
}

/// A body that reports no error and has the field `telltale`, which shows it to be the right format.
pub fn parse(body: &str, telltale: &str) -> Result<Value, Fault> {
    let parsed: Value = serde_json::from_str(body).map_err(unreadable)?;
    if !parsed["error"].is_null() {
        return Err(Fault::from_body(&parsed["error"], body));
    }
    if parsed.get(telltale).is_none() {
        return Err(unreadable(format_args!("it has no {telltale}")));
    }
    Ok(parsed)
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

pub fn of_type<'a>(list: &'a Value, name: &'a str) -> impl Iterator<Item = &'a Value> + Clone {
    items(list).filter(move |item| item["type"] == name)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

pub fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

/// A call without an id is known by its position in the reply.
pub fn tool_call(position: usize, id: &Value, name: &Value, arguments: &Value) -> ToolCall {
    ToolCall {
        id: string(id).unwrap_or_else(|| format!("call_{position}")),
        name: text(name).to_owned(),
        arguments: match arguments {
            Value::Null => "{}".to_owned(),
            Value::String(json) => json.clone(),
            object => object.to_string(),
        },
    }
}

/// The distinct pages among `citations`, whose addresses are under `url_key`.
pub fn sources<'a>(citations: impl Iterator<Item = &'a Value>, url_key: &str) -> Vec<Source> {
    let mut seen = HashSet::new();
    let source = |citation: &'a Value| {
        let url = citation[url_key].as_str().filter(|&url| seen.insert(url))?;
        Some(Source { url: url.to_owned(), title: string(&citation["title"]) })
    };
    citations.filter_map(source).collect()
}

pub fn to_bytes(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(body).expect("a request is plain data")
}

/// `object` without the fields that are null or an empty list, which strict providers refuse.
pub fn pruned(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
    }
    object
}
