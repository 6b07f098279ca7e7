use std::sync::Arc;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use rowmill_table::Table;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::check::Scope;
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Kind, Step};
use crate::run::RowResults;
use crate::share::Need;
use crate::web::{
    BodyFormat, Client, HttpStep, Keep, Manners, Method, Pages, Paging, Reaches, RequestTemplate, mention,
};
use crate::workflow::{MAIN, texts_in};

const SECONDS_IN_A_DAY: u64 = 86_400;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HttpRequest {
    /// The web address. Insert a column wherever it differs from row to row, and its value is encoded for you.
    #[schemars(title = "Address", extend("x-widget" = "line"))]
    url: String,
    /// In a test, anything but GET only says what it would send.
    #[serde(default)]
    #[schemars(title = "Method", extend("x-half" = true, "default" = "GET"))]
    method: Method,
    /// One call for each row, or one for the whole table, which gives one row.
    #[serde(default)]
    #[schemars(title = "Call", extend("x-half" = true, "default" = "entry"))]
    mode: Mode,
    /// What the API asks for, such as Authorization. Insert a secret from Settings for a key or a token, which is never typed here.
    #[serde(default)]
    #[schemars(title = "Headers", with = "std::collections::BTreeMap<String, String>", extend("x-widget" = "templates"))]
    headers: IndexMap<String, String>,
    /// What to send, with columns inserted. In JSON, a column between quotes is text; outside them it keeps its type.
    #[schemars(title = "Body", extend("x-widget" = "template", "x-when" = { "method": ["POST", "PUT", "PATCH", "DELETE"] }))]
    body: Option<String>,
    /// The body as it came, or a web page without its markup.
    #[serde(default)]
    #[schemars(title = "Keep", extend("x-half" = true, "default" = "body"))]
    response: Keep,
    /// The name of one field of the response. Put a dot between a field and one inside it: address.city.
    #[schemars(title = "Part to keep", extend("x-half" = true, "x-when" = { "response": ["body"] }))]
    pick: Option<String>,
    #[serde(flatten)]
    reaches: Reaches,
    /// A form has a line for each field: its name, an equals sign and its value.
    #[serde(default)]
    #[schemars(title = "Body format", extend("x-tab" = "settings", "x-half" = true, "default" = "json"))]
    body_format: BodyFormat,
    /// Reads every page of a list, and joins them into one.
    #[serde(default)]
    #[schemars(title = "Paging", extend("x-tab" = "settings", "x-half" = true, "default" = "none"))]
    paging: Paging,
    /// The field of the response that holds the next link or cursor. Without one, a link is taken from the Link header.
    #[schemars(title = "Next page field", extend("x-tab" = "settings", "x-half" = true))]
    next_field: Option<String>,
    /// The query parameter that takes the cursor or the page number; cursor or page if left unset.
    #[schemars(title = "Page parameter", extend("x-tab" = "settings", "x-half" = true))]
    page_parameter: Option<String>,
    /// A longer list fails its row.
    #[schemars(title = "Most pages", range(min = 1, max = 10_000), extend("x-tab" = "settings", "x-half" = true, "default" = 100))]
    max_pages: Option<u32>,
    /// A GET's response stands for this many days, in any run.
    #[schemars(title = "Reuse for (days)", range(min = 1, max = 3650), extend("x-tab" = "settings", "x-half" = true))]
    reuse_days: Option<u64>,
    /// Insert a column, such as an email address. A call other than GET is then made only once for each of its values, in any run.
    #[schemars(title = "Once per key", extend("x-widget" = "line", "x-tab" = "settings"))]
    once_per: Option<String>,
    /// Spaced evenly. No limit if left unset.
    #[schemars(title = "Calls a minute", range(min = 1, max = 60_000), extend("x-tab" = "settings", "x-half" = true))]
    per_minute: Option<u32>,
    /// The most calls that may be waiting for an answer.
    #[schemars(title = "Calls at once", range(min = 1, max = 64), extend("x-tab" = "settings", "x-half" = true, "default" = 4))]
    concurrency: Option<usize>,
    /// For each call, with its redirects.
    #[schemars(title = "Time limit (ms)", range(min = 1, max = 600_000), extend("x-tab" = "settings", "x-half" = true, "default" = 30_000))]
    timeout_ms: Option<u64>,
    /// A larger response, or set of pages, fails its row.
    #[schemars(title = "Size limit (MB)", range(min = 1, max = 200), extend("x-tab" = "settings", "x-half" = true, "default" = 10))]
    max_megabytes: Option<usize>,
    /// Treats a status such as 404 as an answer, where it would otherwise fail the row.
    #[serde(default)]
    #[schemars(title = "Keep error responses", extend("x-tab" = "settings", "x-half" = true))]
    keep_errors: bool,
    /// Goes before the names of the new columns.
    #[schemars(title = "Column prefix", extend("x-tab" = "settings", "x-half" = true))]
    output_prefix: Option<String>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Mode {
    #[default]
    #[schemars(title = "For each row")]
    Entry,
    #[schemars(title = "Once")]
    Payload,
}

impl Kind for HttpRequest {
    const ABOUT: About = About {
        kind: "http.request",
        title: "Web request",
        description: "Calls an API or reads a page of a website, for each row or once. A site that fails, fails its row.",
        category: Category::Tool,
        inputs: &[InputPort { required: false, ..InputPort::ROWS }, InputPort::LOOKUPS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples: &[Example::asking(
            "Look each company up",
            r#"{ "url": "https://example.com/companies?name={{ row.name }}", "pick": "address.city" }"#,
            "name\nSmith & Sons\n",
            &[r#"{"address": {"city": "Leeds"}}"#],
            "name,status,finalUrl,body\nSmith & Sons,200,https://example.com/companies?name=Smith%20%26%20Sons,Leeds\n",
        )],
    };
    const SENDS: &[&str] = &["url", "headers", "body"];
    const CAN_ONLY_READ: bool = true;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let is_unwired = scope.inputs().is_some() && scope.input().is_none();
        let (per_row, prefix) =
            (self.mode == Mode::Entry && !is_unwired, self.output_prefix.clone().unwrap_or_default());
        scope.works_on(per_row);
        scope.offer_secrets();
        let rows = if per_row { scope.input()? } else { Table::of_rows(scope.node().as_str(), []) };
        scope.predict(&RowResults::new(rows, scope.node(), &prefix, &self.response.fields()).table());
        if let Some((setting, message)) = self.flaw() {
            return scope.refuse(Some(setting), message);
        }
        let request = self.request(scope)?;
        let origin = scope.accept("url", RequestTemplate::fixed_origin(request.url.source()))?;
        let host = origin.as_ref().and_then(|url| url.host_str()).unwrap_or("addresses from the rows");
        scope.summarise(format!("{} {}", self.method.to_http(), mention::shown(host)));

        let templates = request.headers.iter().map(|(_, value)| value).chain(request.body.iter().map(|(_, body)| body));
        let secrets: IndexSet<_> =
            templates.chain([&request.url]).flat_map(|text| mention::names(text.source())).collect();
        let grant = self.reaches.check(scope, "url", origin.as_ref(), &Vec::from_iter(secrets))?;
        if grant.is_empty() {
            let cure = "The host comes from your data. Allow public sites, or list the allowed hosts.";
            return scope.refuse(Some("publicSites"), cure);
        }
        let usual = Manners::default();
        let manners = Manners {
            timeout: self.timeout_ms.map_or(usual.timeout, Duration::from_millis),
            max_megabytes: self.max_megabytes.unwrap_or(usual.max_megabytes),
            per_minute: self.per_minute,
        };
        let client = Client::new(grant, manners);
        scope.sends(client.secrets());
        let parameter = if self.paging == Paging::Cursor { "cursor" } else { "page" };
        Some(Arc::new(HttpStep {
            client,
            once_per: filled(&self.once_per).map_or(Some(None), |key| scope.template("oncePer", key).map(Some))?,
            pages: Pages {
                paging: self.paging,
                field: filled(&self.next_field).map(str::to_owned),
                parameter: filled(&self.page_parameter).unwrap_or(parameter).to_owned(),
                most: self.max_pages.unwrap_or(100),
            },
            keep: self.response,
            pick: filled(&self.pick).unwrap_or_default().to_owned(),
            keeps_errors: self.keep_errors,
            reuse_for: self.reuse_days.map(|days| Duration::from_secs(days * SECONDS_IN_A_DAY)),
            at_once: self.concurrency.unwrap_or(4),
            request,
            per_row,
            prefix,
        }))
    }

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        let origin = |url: &str| RequestTemplate::fixed_origin(&mention::in_template(url.trim())).ok().flatten();
        let mut needs = Reaches::needs(config, texts_in(config.get("url")).find_map(origin).map(|url| ("url", url)));
        let headers = config.get("headers").and_then(Value::as_object).into_iter().flat_map(Map::values);
        let sent = [("url", config.get("url")), ("body", config.get("body"))];
        for (setting, value) in sent.into_iter().chain(headers.map(|value| ("headers", Some(value)))) {
            needs.extend(texts_in(value).flat_map(mention::in_source).map(|name| (setting, Need::Secret(name.into()))));
        }
        needs
    }
}

impl HttpRequest {
    /// A setting that cannot stand as it is, and why.
    fn flaw(&self) -> Option<(&'static str, String)> {
        let changes = self.method.changes_the_world();
        let (setting, message) = if self.url.trim().is_empty() {
            ("url", "Give the address to call.")
        } else if !changes && filled(&self.body).is_some() {
            ("body", "A GET has no body. Choose another method, or put the values in the address.")
        } else if !changes && filled(&self.once_per).is_some() {
            ("oncePer", "This is for calls that change something. For a GET, set how many days to reuse it.")
        } else if changes && self.reuse_days.is_some() {
            ("reuseDays", "Only a GET can be reused. For other calls, set Once per key.")
        } else if self.paging == Paging::Cursor && filled(&self.next_field).is_none() {
            ("nextField", "Say where in the body the next cursor is.")
        } else {
            return None;
        };
        Some((setting, message.to_owned()))
    }

    fn request(&self, scope: &mut Scope) -> Option<RequestTemplate> {
        let mut compile = |setting, source: &str| scope.template(setting, &mention::in_template(source));
        let url = compile("url", self.url.trim());
        let headers: Vec<_> =
            self.headers.iter().map(|(name, value)| Some((name.clone(), compile("headers", value.trim())?))).collect();
        let body = filled(&self.body).map_or(Some(None), |body| Some(Some((self.body_format, compile("body", body)?))));
        Some(RequestTemplate {
            method: self.method,
            url: url?,
            headers: headers.into_iter().collect::<Option<_>>()?,
            body: body?,
        })
    }
}

fn filled(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
