use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;

use super::argument;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::schemas::{object, text};
use crate::check::Scope;
use crate::script::Setting;
use crate::share::Need;
use crate::web::{Client, Manners, Reaches};

pub fn run_javascript(scope: &mut Scope, hosts: &[String], secrets: &[String], functions: &[String]) -> Option<Offer> {
    scope.require("", [Need::Script])?;
    let members =
        |object: &str, names: &[String]| Vec::from_iter(names.iter().map(|name| format!("{object}.{name}"))).join(", ");
    let grant =
        Reaches::only(hosts.to_vec()).check(scope, "", None, &Vec::from_iter(secrets.iter().map(String::as_str)))?;
    let client = Arc::new(Client::new(grant, Manners::default()));
    scope.sends(client.secrets());
    let (per_row, saved) = (scope.is_per_row(), scope.saved_functions("", &members("functions", functions))?);
    let lines = [
        Some(format!(
            "Runs JavaScript in a sandbox, and gives what it returns. It has the data as {}.",
            if per_row { "row" } else { "rows" }
        )),
        (!hosts.is_empty()).then(|| format!("It can fetch from {}.", hosts.join(", "))),
        (!secrets.is_empty()).then(|| format!("It can put {} in a header.", members("secrets", secrets))),
        (!saved.is_empty()).then(|| {
            let line = |name: &String| {
                format!(
                    "functions.{name} = {}",
                    saved.get(name).and_then(|code| code.lines().next()).unwrap_or_default()
                )
            };
            format!(
                "It can call these, of which you see the first line: {}",
                Vec::from_iter(functions.iter().map(line)).join("; ")
            )
        }),
    ];
    let description = Vec::from_iter(lines.into_iter().flatten()).join(" ");
    let arguments = object([("code", text("The body of an async function, which ends with return."))]);
    let tool = RunJavascript { setting: Setting { functions: saved, secrets: secrets.to_vec(), client }, per_row };
    Some(Offer { acts: !hosts.is_empty(), ..Offer::reading("run_javascript", description, arguments, tool) })
}

struct RunJavascript {
    setting: Setting,
    per_row: bool,
}

#[async_trait]
impl Tool for RunJavascript {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let outcome =
            self.setting.run(visit.cx, argument(&arguments, "code"), &visit.rows(), self.per_row, visit.id()).await;
        outcome.map(Done::found).map_err(|why| Setback::of(why, "send a request from a script"))
    }
}
