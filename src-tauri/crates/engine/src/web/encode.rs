//! A request made from templates. Each inserted value is encoded for where it lands, so that a cell's
//! text stays a value and never becomes part of the request's structure.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::message::{Method, Request, parse_url};
use crate::template::{Bindings, Piece, RenderError, Template};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What a form cannot hold as it was typed, beside all that is not ASCII.
const UNTYPEABLE: &AsciiSet = &CONTROLS.add(b' ');

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum BodyFormat {
    #[default]
    #[schemars(title = "JSON")]
    Json,
    #[schemars(title = "Form")]
    Form,
    #[schemars(title = "Text")]
    Text,
}

impl BodyFormat {
    /// The format that a Content-Type among `headers` names, if it is one with a structure.
    pub fn declared_in(headers: &[(String, String)]) -> Option<BodyFormat> {
        let media_type = headers.iter().find(|(name, _)| name == "content-type")?.1.to_lowercase();
        let formats = [("json", BodyFormat::Json), ("urlencoded", BodyFormat::Form)];
        formats.into_iter().find(|(word, _)| media_type.contains(word)).map(|(_, format)| format)
    }
}

pub struct RequestTemplate {
    pub method: Method,
    pub url: Template,
    pub headers: Vec<(String, Template)>,
    pub body: Option<(BodyFormat, Template)>,
}

impl RequestTemplate {
    /// The start of an address whose host is written out, and so is the same for every row.
    pub fn fixed_origin(source: &str) -> Result<Option<Url>, String> {
        let fixed = source.split('{').next().unwrap_or_default();
        let host_is_whole = fixed.split_once("://").is_some_and(|(_, rest)| rest.contains(['/', '?', '#']));
        (host_is_whole || fixed == source).then(|| parse_url(&with_scheme(fixed))).transpose()
    }

    pub fn render(&self, bindings: &Bindings, row: Option<usize>) -> Result<Request, RenderError> {
        let unsound = |cause: &str| RenderError::Other(cause.to_owned());
        let encoded = |template: &Template, encode: fn(&[Piece]) -> Result<String, &'static str>| {
            encode(&template.render_pieces(bindings, row)?).map_err(unsound)
        };
        let mut request =
            Request { method: self.method, url: encoded(&self.url, address)?, headers: Vec::new(), body: None };
        for (name, value) in &self.headers {
            request.headers.push((name.trim().to_lowercase(), encoded(value, header)?));
        }
        if let Some((format, body)) = &self.body {
            let pieces = body.render_pieces(bindings, row)?;
            // The site goes by the header, and so must the encoding, unless one value is the whole text.
            let is_whole = matches!((format, &pieces[..]), (BodyFormat::Text, [_]));
            let (media_type, body) =
                match BodyFormat::declared_in(&request.headers).filter(|_| !is_whole).unwrap_or(*format) {
                    BodyFormat::Json => ("application/json", json(&pieces).map_err(unsound)?),
                    BodyFormat::Form => ("application/x-www-form-urlencoded", form(&pieces)),
                    BodyFormat::Text => ("text/plain; charset=utf-8", pieces.iter().map(Piece::text).collect()),
                };
            if !request.headers.iter().any(|(name, _)| name == "content-type") {
                request.headers.push(("content-type".to_owned(), media_type.to_owned()));
            }
            request.body = Some(body);
        }
        Ok(request)
    }
}

pub fn for_url(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn for_json_string(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// A list of companies usually gives their sites as `example.com`.
fn with_scheme(address: &str) -> String {
    let has_scheme = address.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphabetic));
    if has_scheme { address.to_owned() } else { format!("https://{address}") }
}

/// A value at the very start is an address in itself.
fn address(pieces: &[Piece]) -> Result<String, &'static str> {
    let mut url = String::new();
    for (position, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Own(text) => url.push_str(text),
            // `/users/` and `/users/..` name something other than one user.
            Piece::Inserted { text, .. } if matches!(text.trim(), "" | "." | "..") && !url.contains('?') => {
                return Err("a value in the address is empty, or is only dots");
            }
            Piece::Inserted { text, .. } if position == 0 => url.push_str(text.trim()),
            Piece::Inserted { text, .. } => url.push_str(&for_url(text)),
        }
    }
    Ok(with_scheme(&url))
}

fn header(pieces: &[Piece]) -> Result<String, &'static str> {
    let value: String = pieces.iter().map(Piece::text).collect();
    if value.contains(char::is_control) { Err("a header cannot hold a line break") } else { Ok(value) }
}

/// Fields are parted by `&`, or by line breaks.
fn form(pieces: &[Piece]) -> String {
    let encode = |piece: &Piece| match piece {
        Piece::Own(text) => utf8_percent_encode(&text.replace('\r', "").replace('\n', "&"), UNTYPEABLE).to_string(),
        Piece::Inserted { text, .. } => for_url(text),
    };
    let body: String = pieces.iter().map(encode).collect();
    body.split('&').filter(|field| !field.is_empty()).collect::<Vec<_>>().join("&")
}

/// Between quotes a value is part of that text. Elsewhere it is one JSON value of its own type.
fn json(pieces: &[Piece]) -> Result<String, &'static str> {
    let (mut body, mut in_quotes, mut is_escaped) = (String::new(), false, false);
    for piece in pieces {
        match piece {
            Piece::Own(text) => {
                for letter in text.chars() {
                    in_quotes ^= letter == '"' && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                }
                body.push_str(text);
            }
            Piece::Inserted { .. } if is_escaped => return Err("the body has a lone backslash before a value"),
            Piece::Inserted { text, .. } if in_quotes => body.push_str(&for_json_string(text)),
            Piece::Inserted { json, .. } => body.push_str(json),
        }
    }
    serde_json::from_str::<IgnoredAny>(&body).map_err(|_| "the body is not valid JSON; check its quotes and commas")?;
    Ok(body)
}
