mod grants;
mod policy;
mod tools;

use std::time::Duration;

use rowmill_table::ColumnType::{Json, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use self::grants::Grants;
use self::policy::{AGENT, Assignment};
use crate::ai::agent::{Conduct, Role, Toolbox, without_economy};
use crate::ai::schemas::{object, one_of, text};
use crate::ai::{AiKind, Branching, Brief, Message, about};
use crate::check::Scope;
use crate::error::unknown;
use crate::kind::ports::{Branch, is_reserved};
use crate::kind::{About, Example};
use crate::share::Need;

const DEFAULT_STEPS: usize = 10;
const DEFAULT_SECONDS: u64 = 600;

const ALONE: &str =
    "Carry out the assignment below for this row. You have no tools, so you can change nothing and send nothing.";
const WITH_TOOLS: &str = "Carry out the assignment below for this row, a step at a time. At each step, either make calls and \
                          leave the answer null, and you will be shown what they gave; or make none, and give your answer. Do \
                          no more than the assignment asks. Never say that something is done unless a call has done it. These \
                          are all the tools that you have:";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    /// What to do about each row. It sees the whole row.
    #[schemars(title = "Assignment", extend("x-widget" = "template"))]
    assignment: String,
    /// All that it can reach. It starts with nothing, and grants are left out of an export.
    #[serde(default)]
    #[schemars(title = "What it may do", extend("x-widget" = "grants"))]
    grants: Grants,
    /// It picks one for each row, and each is a port.
    #[serde(default)]
    #[schemars(title = "Responses", extend("x-widget" = "records"))]
    responses: Vec<Response>,
    /// Where a row goes after an error, a spent limit or an expired wait. Unless that port is wired, the row fails.
    #[schemars(title = "Fallback response", extend("x-widget" = "branch", "x-half" = true))]
    fallback_response: Option<String>,
    /// Calls to the model for one row. Each can make up to eight calls to tools.
    #[schemars(title = "Most steps", range(min = 1, max = 50), extend("x-half" = true, "default" = DEFAULT_STEPS))]
    max_steps: Option<usize>,
    /// Who it acts as, such as "an account manager".
    #[schemars(title = "Role", extend("x-tab" = "settings", "x-half" = true))]
    role: Option<String>,
    /// For all of one row's steps and tools. Waiting for a person does not count.
    #[schemars(title = "Time for a row (seconds)", range(min = 1, max = 86_400), extend("x-tab" = "settings", "x-half" = true, "default" = DEFAULT_SECONDS))]
    max_seconds: Option<u64>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Response {
    #[schemars(title = "Id")]
    id: String,
    #[schemars(title = "When to pick it")]
    description: String,
}

impl AiKind for Agent {
    const ABOUT: About = about(
        "ai.agent",
        "Agent",
        "Works on each row in steps, with only the tools that you tick, and picks one of your responses.",
        &[Example {
            port: "late",
            ..Example::asking(
                "Count the days with JavaScript, and pick a response",
                r#"{ "assignment": "Was it paid within 30 days?", "grants": { "javascript": true }, "responses": [{ "id": "onTime" }, { "id": "late" }], "runOn": "all" }"#,
                "sent,paid\n2026-01-05,2026-02-16\n",
                &[
                    r#"{"thought": "Count the days.", "calls": [{"tool": "run_javascript", "arguments": {"code": "return (new Date(row.paid) - new Date(row.sent)) / 864e5"}}], "answer": null, "response": null}"#,
                    r#"{"thought": "42 is over 30.", "calls": [], "answer": "No, after 42 days.", "response": "late"}"#,
                ],
                "sent,paid,answer,response\n2026-01-05,2026-02-16,\"No, after 42 days.\",late\n",
            )
        }],
    );

    fn tailor(schema: &mut Value) {
        without_economy(schema);
    }

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        config.get("grants").into_iter().flat_map(grants::needs).map(|need| ("grants", need)).collect()
    }

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let ids: Vec<String> = self.responses.iter().map(|response| response.id.clone()).collect();
        let fallback = self.fallback(scope, &ids);
        let (message, tools) = (self.message(scope), self.grants.toolbox(scope));
        let roles = [role(&tools, &ids)].into_iter().chain(self.grants.web_search.then(Role::searcher)).collect();
        let fields = [
            Some(("answer", Text)),
            (!ids.is_empty()).then_some(("response", Text)),
            self.grants.has_actions().then_some(("actions", Json)),
            (!self.grants.variables.is_empty()).then_some((policy::VARIABLES, Json)),
            fallback.is_some().then_some(("failure", Text)),
        ];
        let conduct = Conduct {
            policy: Box::new(Assignment::new(scope, &self.grants.variables)),
            steps: (1, if tools.is_empty() { 1 } else { self.max_steps.unwrap_or(DEFAULT_STEPS) }),
            time: Duration::from_secs(self.max_seconds.unwrap_or(DEFAULT_SECONDS)),
            siding: fallback.clone(),
            identity: scope.settings_less(&["runOn", "outputPrefix", "fallbackResponse"]),
            roles,
            tools,
        };
        let fields = Vec::from_iter(fields.into_iter().flatten());
        let handled = fallback.filter(|port| scope.is_wired(port));
        let brief =
            Brief::conducted(message, conduct, &fields, move |outcome| policy::cells(outcome, handled.as_deref()));
        let ids = Vec::from_iter(ids.into_iter().filter(|id| !id.is_empty()));
        let branching = (!ids.is_empty()).then(|| Branching {
            branches: ids.iter().map(Branch::new).collect(),
            field: "response",
            ways: Box::new(move |response, _| ids.iter().position(|id| id == response.text()).into_iter().collect()),
            on_failure: None,
        });
        Some(Brief { branching, is_open_ended: true, ..brief })
    }
}

impl Agent {
    fn fallback(&self, scope: &mut Scope, ids: &[String]) -> Option<String> {
        scope.accept("responses", super::check_names("response", 0, ids.iter().map(String::as_str)));
        if let Some(id) = ids.iter().find(|id| is_reserved(id)) {
            scope.problem(Some("responses"), format!("The id \"{id}\" is taken by a port that every such node has."));
        }
        let id = self.fallback_response.clone().filter(|id| !id.is_empty())?;
        if !ids.contains(&id) {
            return scope.refuse(Some("fallbackResponse"), unknown("response", &id, ids.iter().map(String::as_str)));
        }
        Some(id)
    }

    fn message(&self, scope: &mut Scope) -> Option<Message> {
        let mut message = Message::about(scope, "assignment", "Row", None::<String>);
        if let Some(role) = self.role.as_deref().filter(|role| !role.trim().is_empty()) {
            message = Message::guided(message, "Your role", scope.template("role", role));
        }
        let assignment = scope.required_template("assignment", &self.assignment, "Say what to do about each row.");
        message = Message::guided(message, "Assignment", assignment);
        self.responses.iter().filter(|response| !response.description.trim().is_empty()).fold(message, |message, it| {
            Message::guided(message, format!("Response \"{}\"", it.id), scope.template("responses", &it.description))
        })
    }
}

fn role(tools: &Toolbox, responses: &[String]) -> Role {
    let until_done =
        |schema: Value| if tools.is_empty() { schema } else { json!({ "anyOf": [schema, { "type": "null" }] }) };
    let properties = [
        Some(("thought", text("What you make of it so far, in a sentence."))),
        (!tools.is_empty()).then(|| tools.calls()),
        Some(("answer", until_done(text("What you found or did, for the person who reads the table.")))),
        (!responses.is_empty()).then(|| ("response", until_done(one_of(responses.iter().map(String::as_str))))),
    ];
    let instructions = if tools.is_empty() { ALONE.to_owned() } else { format!("{WITH_TOOLS}\n{}", tools.listing()) };
    let mut schema = object(properties.into_iter().flatten());
    schema["additionalProperties"] = false.into();
    Role { flaw: policy::flaw, ..Role::new(AGENT, instructions, schema) }
}
