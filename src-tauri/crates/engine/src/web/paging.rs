//! Finding the next page of a list, and the part of a reply that matters.

use indexmap::IndexMap;
use reqwest::Url;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::mention;
use super::message::{Request, Response, parse_url};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Paging {
    #[default]
    #[schemars(title = "One page")]
    None,
    #[schemars(title = "Next link")]
    Link,
    #[schemars(title = "Cursor")]
    Cursor,
    #[schemars(title = "Page number")]
    Number,
}

pub struct Pages {
    pub paging: Paging,
    /// Where in a reply the next link or cursor is. Without it, a link is in the `Link` header.
    pub field: Option<String>,
    /// The query parameter that takes the cursor or the number.
    pub parameter: String,
    pub most: u32,
}

impl Pages {
    /// The request for the page after the one that `response` holds, if there is one.
    pub fn next(&self, request: &Request, response: &Response, items: usize) -> Result<Option<Request>, String> {
        let mut url = parse_url(&request.url)?;
        let pointer = match &self.field {
            Some(field) => pick(&response.body, field).ok().and_then(plain_text),
            None => next_link(response.header("link")).map(str::to_owned),
        };
        match (self.paging, pointer) {
            (Paging::Number, _) if items > 0 => {
                let current = url.query_pairs().find(|(name, _)| *name == self.parameter);
                let current = current.and_then(|(_, number)| number.parse::<u32>().ok()).unwrap_or(1);
                set_parameter(&mut url, &self.parameter, &(u64::from(current) + 1).to_string());
            }
            (Paging::Cursor, Some(cursor)) => set_parameter(&mut url, &self.parameter, &cursor),
            (Paging::Link, Some(link)) => {
                let mut next = url.join(&link).map_err(|error| format!("The next page's link is unsound: {error}."))?;
                // Where the link repeats a secret, that was scrubbed from it.
                for (name, value) in url.query_pairs().filter(|(_, value)| mention::names(value).next().is_some()) {
                    set_parameter(&mut next, &name, &value);
                }
                url = next;
            }
            _ => return Ok(None),
        }
        Ok(Some(Request { url: url.into(), ..request.clone() }))
    }
}

fn set_parameter(url: &mut Url, name: &str, value: &str) {
    let others: Vec<_> = url.query_pairs().into_owned().filter(|(other, _)| other != name).collect();
    url.query_pairs_mut().clear().extend_pairs(others).append_pair(name, value);
}

fn next_link(header: &str) -> Option<&str> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, about)| about.replace('"', "").contains("rel=next")).map(|(url, _)| url)
}

fn plain_text(value: &RawValue) -> Option<String> {
    let text = serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned());
    Some(text).filter(|text| !matches!(text.as_str(), "" | "null" | "false"))
}

/// The value at a path such as `data.items.0`, with its numbers spelled as they came.
pub fn pick<'a>(json: &'a str, path: &str) -> Result<&'a RawValue, String> {
    let mut value: &RawValue = serde_json::from_str(json).map_err(|_| "The response is not JSON.".to_owned())?;
    let mut rest = path;
    while !rest.is_empty() {
        let (step, after) = rest.split_once('.').unwrap_or((rest, ""));
        let found = match serde_json::from_str::<IndexMap<String, &RawValue>>(value.get()) {
            // A name may hold dots itself, as `@odata.nextLink` does.
            Ok(fields) => fields.get(rest).map(|whole| (*whole, "")).or(fields.get(step).map(|part| (*part, after))),
            Err(_) => items(value).and_then(|items| Some((*items.get(step.parse::<usize>().ok()?)?, after))),
        };
        (value, rest) = found.ok_or_else(|| format!("The response has no field {path}."))?;
    }
    Ok(value)
}

pub fn items(list: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(list.get()).ok()
}
