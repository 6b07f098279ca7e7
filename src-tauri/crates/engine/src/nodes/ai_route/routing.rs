//! Routes, outcomes and signals: their instructions, their schema and their ports.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ai::schemas::{confidence, list, object, one_of, reasoning};
use crate::ai::{Branching, Rejection};
use crate::check::Scope;
use crate::kind::ports::{Branch, OTHERWISE};
use crate::nodes::check_names;

pub const ROUTING: &str = "routing";
const NO_ROUTE: &str = "none";

#[derive(Deserialize, JsonSchema)]
pub struct Routing {
    /// A row takes one of these, such as support. Each is a port.
    #[serde(default)]
    #[schemars(title = "Routes", extend("x-widget" = "list", "x-when" = routing_presets()))]
    routes: Vec<String>,
    /// What a row may call for, such as invoke_webhook with the key create_ticket. Each is a port.
    #[serde(default)]
    #[schemars(title = "Outcomes", extend("x-widget" = "records", "x-when" = routing_presets()))]
    outcomes: Vec<Outcome>,
    /// What else to tell about a row, such as priority with the values high and low. Each value is a port.
    #[serde(default)]
    #[schemars(title = "Signals", extend("x-widget" = "records", "x-when" = routing_presets()))]
    signals: Vec<Signal>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Outcome {
    #[serde(rename = "type", default = "usual_type")]
    #[schemars(title = "Type", extend("examples" = ["invoke_webhook", "invoke_workflow", "send_email", "set_status"]))]
    kind: String,
    #[serde(default)]
    #[schemars(title = "Key")]
    key: String,
}

fn routing_presets() -> Value {
    json!({ "preset": ["category", "outcomes"] })
}

fn usual_type() -> String {
    "invoke_webhook".to_owned()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Signal {
    #[schemars(title = "Key")]
    key: String,
    #[schemars(title = "Values")]
    values: Vec<String>,
}

fn outcome_port(kind: &str, key: &str) -> String {
    format!("outcome:{kind}:{key}")
}

fn choices(names: &[String]) -> impl Iterator<Item = &str> {
    names.iter().map(String::as_str)
}

impl Routing {
    pub fn check(&self, by_outcomes: bool, scope: &mut Scope) {
        scope.accept("routes", check_names("route", usize::from(!by_outcomes), choices(&self.routes)));
        let outcomes: Vec<String> = self
            .outcomes
            .iter()
            .map(|Outcome { kind, key }| if key.is_empty() { String::new() } else { format!("{kind} {key}") })
            .collect();
        scope.accept("outcomes", check_names("outcome", usize::from(by_outcomes), choices(&outcomes)));
        let values = self
            .signals
            .iter()
            .try_for_each(|signal| check_names(&format!("value of {}", signal.key), 1, choices(&signal.values)));
        scope.accept(
            "signals",
            check_names("signal", 0, self.signals.iter().map(|signal| signal.key.as_str())).and(values),
        );
    }

    pub fn instructions(&self) -> String {
        let mut lines = vec!["Then fill in routing, with a short reason and your confidence. You only name what should happen: never say that it has.".to_owned()];
        if !self.routes.is_empty() {
            lines.push(format!(
                "- route: the one that fits best of {}, or {NO_ROUTE} where none does.",
                self.routes.join(", ")
            ));
        }
        if !self.outcomes.is_empty() {
            lines.push(format!(
                "- outcomes: each of these that the context clearly calls for, which may be none: {}.",
                json!(self.outcomes)
            ));
        }
        lines.extend(self.signals.iter().map(|Signal { key, values }| {
            format!("- signals.{key}: one of {}, or left out where it cannot be told.", values.join(", "))
        }));
        lines.join("\n")
    }

    pub fn schema(&self) -> Value {
        let distinct = |part: fn(&Outcome) -> &String| {
            one_of(self.outcomes.iter().map(|outcome| part(outcome).as_str()).collect::<indexmap::IndexSet<_>>())
        };
        let route = one_of(choices(&self.routes).chain([NO_ROUTE]).collect::<indexmap::IndexSet<_>>());
        let outcomes =
            list(object([("type", distinct(|outcome| &outcome.kind)), ("key", distinct(|outcome| &outcome.key))]));
        let parts = [("reason", reasoning()), ("route", route), ("confidence", confidence())];
        let mut schema = object(parts.into_iter().chain((!self.outcomes.is_empty()).then_some(("outcomes", outcomes))));
        if !self.signals.is_empty() {
            let signals: Value =
                self.signals.iter().map(|signal| (signal.key.as_str(), one_of(choices(&signal.values)))).collect();
            schema["properties"]["signals"] = json!({ "type": "object", "properties": signals });
        }
        schema
    }

    /// Whether a schema that the user may have edited still offers just these choices.
    pub fn fits(&self, edited: &Value) -> bool {
        fn choices_in<'a>(schema: &'a Value, path: String, found: &mut Vec<(String, &'a str)>) {
            found.extend(
                schema["enum"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|choice| Some((path.clone(), choice.as_str()?))),
            );
            let properties =
                schema["properties"].as_object().into_iter().flatten().map(|(name, inner)| (name.as_str(), inner));
            for (name, inner) in properties.chain(schema.get("items").map(|items| ("", items))) {
                choices_in(inner, format!("{path}/{name}"), found);
            }
        }
        let own = self.schema();
        let [mut wanted, mut offered] = [Vec::new(), Vec::new()];
        choices_in(&own, String::new(), &mut wanted);
        choices_in(edited, String::new(), &mut offered);
        offered.retain(|(path, _)| ["/route", "/outcomes", "/signals"].iter().any(|start| path.starts_with(start)));
        wanted.sort();
        offered.sort();
        wanted == offered
    }

    /// The schema allows any type with any key, so the pairs are checked here.
    pub fn check_outcomes(&self, routing: &Value) -> Result<(), Rejection> {
        let is_listed = |named: &&Value| {
            self.outcomes.iter().any(|outcome| named["type"] == outcome.kind && named["key"] == outcome.key)
        };
        match routing["outcomes"].as_array().into_iter().flatten().find(|named| !is_listed(named)) {
            Some(unlisted) => Err(Rejection::Malformed(format!("{unlisted} is not one of the listed outcomes"))),
            None => Ok(()),
        }
    }

    pub fn branching(&self) -> Branching {
        let shared = |port: String, label: String| Branch { port, label, is_exclusive: false };
        let routes =
            self.routes.iter().map(|route| Branch { label: route.clone(), ..Branch::new(format!("route:{route}")) });
        let outcomes = self.outcomes.iter().map(|Outcome { kind, key }| shared(outcome_port(kind, key), key.clone()));
        let signals = (self.signals.iter()).flat_map(|Signal { key, values }| {
            values.iter().map(move |value| shared(format!("signal:{key}:{value}"), format!("{key}: {value}")))
        });
        // A row whose route is not wired takes otherwise as well, so that is no exclusive branch.
        let branches: Vec<Branch> =
            routes.chain(outcomes).chain(signals).chain([shared(OTHERWISE.to_owned(), OTHERWISE.to_owned())]).collect();
        let ports: Vec<String> = branches.iter().map(|branch| branch.port.clone()).collect();
        let ways = move |routing: rowmill_table::Cell, cx: &crate::run::Context| {
            let named = named_ports(&serde_json::from_str(routing.text()).unwrap_or_default());
            let mut ways: Vec<usize> = (0..ports.len()).filter(|&way| named.contains(&ports[way])).collect();
            if !ways.iter().any(|&way| cx.is_wired(&ports[way])) {
                ways.push(ports.len() - 1);
            }
            ways
        };
        Branching { branches, field: ROUTING, ways: Box::new(ways), on_failure: None }
    }
}

fn named_ports(routing: &Value) -> Vec<String> {
    let route = routing["route"].as_str().map(|route| format!("route:{route}"));
    let outcomes = routing["outcomes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|outcome| Some(outcome_port(outcome["type"].as_str()?, outcome["key"].as_str()?)));
    let signals = routing["signals"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(key, value)| Some(format!("signal:{key}:{}", value.as_str()?)));
    route.into_iter().chain(outcomes).chain(signals).collect()
}
