mod capability;
mod policy;

use std::time::Duration;

use rowmill_table::ColumnType::{Boolean, Json, Number, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use self::capability::Capability;
use self::policy::{CRITIC, Deliberation, PLANNER, WORKER};
use crate::ai::agent::{Conduct, Role, Toolbox, without_economy};
use crate::ai::schemas::{confidence, object, reasoning, text};
use crate::ai::{AiKind, AnswerForm, Branching, Brief, Message, about};
use crate::check::Scope;
use crate::kind::ports::{Branch, ERROR};
use crate::kind::{About, Example};
use crate::workflow::MAIN;

const SURE: &str = "sure";
const NEEDS_HUMAN: &str = "needsHuman";
const DEFAULT_STEPS: usize = 8;
const DEFAULT_SECONDS: u64 = 120;
const DEFAULT_CONFIDENCE: f64 = 0.7;

const PLANNING: &str = "You are the planner. Choose the calls that will gather the evidence for the goal below; a worker \
                        then writes the result. Never work out or recall what a capability can tell you, and do not repeat \
                        a call that has been answered. If a critic has objected, gather what would settle it. The capabilities:";
const WORKING: &str = "You are the worker. Write the result that the goal below asks for, from the data and from what the \
                       calls gave, and from nothing else. Lower your confidence where the evidence is thin or conflicts. If \
                       a critic has objected, mend what it names. You can change nothing and send nothing: where the goal \
                       cannot be met without that, say so in neededEffect.";
const CRITICISING: &str = "You are the critic. Check the worker's latest result against the goal, the guardrails, the data \
                           and what the calls gave. Approve it only if the evidence bears out every claim in it.";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Brain {
    /// What to find out or verify about each row. It sees the whole row.
    #[schemars(title = "Goal", extend("x-widget" = "template"))]
    goal: String,
    /// Rules that the result must keep.
    #[schemars(title = "Guardrails", extend("x-widget" = "textarea"))]
    guardrails: Option<String>,
    /// Nodes that only read or compute, which the planner may call. It supplies their arguments, and can change nothing else.
    #[serde(default)]
    #[schemars(title = "Capabilities", length(max = 8), extend("x-widget" = "capabilities"))]
    capabilities: Vec<Capability>,
    /// The fields that the result must have. Without any, it is text.
    #[schemars(title = "Result", extend("x-widget" = "outputSchema", "x-expects" = "a JSON Schema"))]
    output_schema: Option<Value>,
    /// Checks the result against the evidence, in one more step.
    #[schemars(title = "Critic", extend("x-half" = true, "default" = true))]
    critic: Option<bool>,
    /// Below this, a row needs a human.
    #[schemars(title = "Least confidence", range(min = 0, max = 1), extend("x-half" = true, "default" = DEFAULT_CONFIDENCE))]
    min_confidence: Option<f64>,
    /// The calls of planner, worker and critic together, for one row.
    #[schemars(title = "Most steps", range(min = 2, max = 12), extend("x-tab" = "settings", "x-half" = true, "default" = DEFAULT_STEPS))]
    max_steps: Option<usize>,
    /// For all of one row's steps and capabilities.
    #[schemars(title = "Time for a row (seconds)", range(min = 1, max = 600), extend("x-tab" = "settings", "x-half" = true, "default" = DEFAULT_SECONDS))]
    max_seconds: Option<u64>,
    /// As provider/model. The node's own model if left unset.
    #[schemars(title = "Planner's model", extend("x-widget" = "model", "x-tab" = "settings", "x-half" = true))]
    planner_model_id: Option<String>,
    /// As provider/model. The node's own model if left unset.
    #[schemars(title = "Worker's model", extend("x-widget" = "model", "x-tab" = "settings", "x-half" = true))]
    worker_model_id: Option<String>,
    /// As provider/model. The node's own model if left unset.
    #[schemars(title = "Critic's model", extend("x-widget" = "model", "x-tab" = "settings", "x-half" = true))]
    critic_model_id: Option<String>,
    /// Higher gives more varied answers.
    #[schemars(title = "Temperature", range(min = 0, max = 1), extend("x-tab" = "settings", "x-half" = true))]
    temperature: Option<f64>,
}

impl AiKind for Brain {
    const ABOUT: About = About {
        outputs: &[MAIN, SURE, NEEDS_HUMAN, ERROR],
        ..about(
            "ai.brain",
            "Brain",
            "Plans, looks things up, writes a result and checks it against the evidence. Doubtful rows go to a human.",
            &[Example {
                port: SURE,
                ..Example::asking(
                    "The evidence shows the real sum",
                    r#"{ "goal": "Is the total right?", "critic": false, "runOn": "all", "capabilities": [{ "key": "add", "description": "Adds two numbers", "kind": "table.columns", "arguments": [{ "name": "a", "type": "number" }, { "name": "b", "type": "number" }], "config": { "set": { "sum": "ctx.brain.arguments.a + ctx.brain.arguments.b" } } }] }"#,
                    "net,tax,total\n80,16,96\n",
                    &[
                        r#"{"plan": "Add them.", "calls": [{"tool": "add", "arguments": {"a": 80, "b": 16}}], "isEnough": true}"#,
                        r#"{"reasoning": "The sum is 96.", "result": "Yes", "confidence": 0.99, "neededEffect": null}"#,
                    ],
                    concat!(
                        "net,tax,total,result,reasoning,evidence,confidence,needsHuman,steps,stopReason,usage,providerTrace\n",
                        r#"80,16,96,Yes,The sum is 96.,"[{""capability"":""add"",""arguments"":{""a"":80,""b"":16},""result"":[{""sum"":96}]}]",0.99,false,2,done,"#,
                        r#""{""inputTokens"":615,""outputTokens"":42,""costUsd"":0.000699}","#,
                        r#""[{""step"":1,""role"":""planner"",""model"":""small""},{""step"":2,""role"":""worker"",""model"":""small""}]""#,
                        "\n",
                    ),
                )
            }],
        )
    };

    fn tailor(schema: &mut Value) {
        without_economy(schema);
        let settings = &mut schema["properties"];
        settings["capabilities"]["x-kinds"] = super::readers().map(|kind| kind.about.kind).collect();
        let per_call = &mut settings["timeoutMs"];
        (per_call["minimum"], per_call["maximum"]) = (1000.into(), 120_000.into());
        per_call["description"] =
            "For each call: 30 seconds, or with thinking or a local model all the time that the row has left.".into();
    }

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let mut message = Message::about(scope, "goal", "Data", None::<String>);
        message = Message::guided(
            message,
            "Goal",
            scope.required_template("goal", &self.goal, "Say what to find out or verify."),
        );
        if let Some(rules) = self.guardrails.as_deref().filter(|rules| !rules.trim().is_empty()) {
            message = Message::guided(message, "Guardrails", scope.template("guardrails", rules));
        }
        let mut tools = Toolbox::default();
        for capability in &self.capabilities {
            capability.offer(scope).and_then(|offer| scope.accept("capabilities", tools.add(offer)));
        }
        let form = self.output_schema.clone().and_then(|schema| scope.accept("outputSchema", result_form(schema)));
        let result = if form.is_some() { Json } else { Text };
        let roles = self.roles(scope, &tools, &form.unwrap_or(AnswerForm::Text));
        let steps = (roles.len(), self.max_steps.unwrap_or(DEFAULT_STEPS));
        if steps.0 > steps.1 {
            scope.problem(Some("maxSteps"), "A planner, a worker and a critic take at least 3 steps.");
        }
        let conduct = Conduct {
            policy: Box::new(Deliberation { has_planner: !tools.is_empty(), has_critic: self.has_critic() }),
            time: Duration::from_secs(self.max_seconds.unwrap_or(DEFAULT_SECONDS)),
            siding: Some(NEEDS_HUMAN.to_owned()),
            identity: scope.settings_less(&["runOn", "outputPrefix", "minConfidence"]),
            roles,
            tools,
            steps,
        };
        let fields = [
            ("result", result),
            ("reasoning", Text),
            ("evidence", Json),
            ("confidence", Number),
            (NEEDS_HUMAN, Boolean),
            ("steps", Number),
            ("stopReason", Text),
            ("usage", Json),
            ("providerTrace", Json),
        ];
        let branching = Branching {
            branches: vec![Branch::new(SURE), Branch { label: "needs a human".to_owned(), ..Branch::new(NEEDS_HUMAN) }],
            field: NEEDS_HUMAN,
            ways: Box::new(|needs_human, _| vec![usize::from(needs_human.text() != "false")]),
            on_failure: None,
        };
        let least = self.min_confidence.unwrap_or(DEFAULT_CONFIDENCE);
        let brief = Brief::conducted(message, conduct, &fields, move |outcome| policy::cells(outcome, least));
        Some(Brief { branching: Some(branching), temperature: self.temperature, ..brief })
    }
}

fn worker_schema(result: &AnswerForm) -> Value {
    let effect =
        json!({ "type": ["string", "null"], "description": "What would have to be changed or sent, or else null." });
    result.among(("reasoning", reasoning()), [("confidence", confidence()), ("neededEffect", effect)])
}

/// The user's schema must also hold as a part of the worker's, where a reference to its own properties would not.
fn result_form(schema: Value) -> Result<AnswerForm, String> {
    let form = AnswerForm::from_schema(schema)?;
    AnswerForm::from_schema(worker_schema(&form)).map(|_| form)
}

impl Brain {
    fn has_critic(&self) -> bool {
        self.critic.unwrap_or(true)
    }

    /// With nothing to call there is nothing to plan.
    fn roles(&self, scope: &mut Scope, tools: &Toolbox, result: &AnswerForm) -> Vec<Role> {
        let yes_or_no = |description: &str| json!({ "type": "boolean", "description": description });
        let planner = || {
            let is_enough =
                yes_or_no("False only if you must see what these calls give in order to choose further ones.");
            let schema = object([
                ("plan", text("What you need to know, in a sentence.")),
                tools.calls(),
                ("isEnough", is_enough),
            ]);
            (
                Role::new(PLANNER, format!("{PLANNING}\n{}", tools.listing()), schema),
                "plannerModelId",
                &self.planner_model_id,
            )
        };
        let worker = (Role::new(WORKER, WORKING, worker_schema(result)), "workerModelId", &self.worker_model_id);
        let critic = || {
            let objection = text("What is wrong or unsupported. Empty if nothing is.");
            let schema = object([("objection", objection), ("approved", yes_or_no("Whether the result can stand."))]);
            (Role::new(CRITIC, CRITICISING, schema), "criticModelId", &self.critic_model_id)
        };
        let cast = (!tools.is_empty()).then(planner).into_iter().chain([worker]).chain(self.has_critic().then(critic));
        cast.map(|(role, setting, id)| {
            let model = id.as_deref().filter(|id| !id.is_empty()).and_then(|id| scope.model(setting, Some(id)));
            Role { model, ..role }
        })
        .collect()
    }
}
