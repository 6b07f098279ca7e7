mod routing;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use self::routing::{ROUTING, Routing};
use crate::ai::schemas::{list, object, text};
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, about};
use crate::check::Scope;
use crate::kind::ports::ERROR;
use crate::kind::{About, Example};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// Sets the columns that the schema starts with.
    #[serde(default)]
    #[schemars(title = "Task", extend("default" = "answer"))]
    task: Task,
    /// What is added to the task: a route for each row, outcomes for it, or only a draft of a reply.
    #[serde(default)]
    #[schemars(title = "Routing", extend("default" = "none"))]
    preset: Preset,
    #[serde(flatten)]
    routing: Routing,
    /// Your own guidance, which follows the preset's.
    #[schemars(title = "Prompt", extend("x-widget" = "template"))]
    prompt: String,
    /// What it is about. The whole row if left empty.
    #[schemars(title = "About", extend("x-widget" = "template"))]
    context: Option<String>,
    /// The preset's own if left unset. Apply preset puts that here, for you to edit.
    #[schemars(title = "Output columns", extend("x-widget" = "outputSchema", "x-expects" = "a JSON Schema"))]
    output_schema: Option<Value>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Task {
    #[default]
    #[schemars(title = "Answer")]
    Answer,
    #[schemars(title = "Summarize")]
    Summarize,
    #[schemars(title = "Classify")]
    Classify,
    #[schemars(title = "Extract")]
    Extract,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Preset {
    #[default]
    #[schemars(title = "None")]
    None,
    #[schemars(title = "By category")]
    Category,
    #[schemars(title = "By outcomes")]
    Outcomes,
    #[schemars(title = "Draft reply only")]
    DraftReply,
}

impl Route {
    /// The instruction, and the property that holds what it asks for.
    fn work(&self) -> (&'static str, (&'static str, Value)) {
        match (self.preset, self.task) {
            (Preset::DraftReply, _) => (
                "Draft a reply to the context, in its writer's language, for a person to check and send. Promise nothing, and state \
                 no fact, that the guidance or the context does not give.",
                ("reply", text("The reply, ready to send.")),
            ),
            (_, Task::Answer) => (
                "Answer what the guidance asks about the context. Say so where it cannot be told.",
                ("answer", text("The answer.")),
            ),
            (_, Task::Summarize) => {
                ("Summarize the context briefly, adding nothing to it.", ("summary", text("The summary.")))
            }
            (_, Task::Classify) => {
                ("Classify the context as the guidance says.", ("category", text("The category, in a word or two.")))
            }
            (_, Task::Extract) => (
                "Pull out of the context the facts that the guidance asks for, and only those that it clearly states.",
                (
                    "facts",
                    list(object([("name", text("What the fact is.")), ("value", text("As the context gives it."))])),
                ),
            ),
        }
    }
}

impl AiKind for Route {
    const ABOUT: About = About {
        outputs: &[MAIN, ERROR],
        ..about(
            "ai.route",
            "Route",
            "Does a task for each row, and sends it on by its route, outcomes and signals. Naming an outcome causes nothing until a node is wired to it.",
            &[Example {
                port: "signal:priority:high",
                ..Example::asking(
                    "A row leaves by its route, and also by each signal that it has",
                    r#"{ "task": "summarize", "preset": "category", "routes": ["support", "sales"], "signals": [{ "key": "priority", "values": ["high", "low"] }], "prompt": "Outages are high priority.", "runOn": "all" }"#,
                    "text\nThe site is down\n",
                    &[
                        r#"{"summary":"An outage.","routing":{"reason":"A fault.","route":"support","confidence":1,"signals":{"priority":"high"}}}"#,
                    ],
                    "text,summary,routing\nThe site is down,An outage.,\"{\"\"reason\"\":\"\"A fault.\"\",\"\"route\"\":\"\"support\"\",\"\"confidence\"\":1,\"\"signals\"\":{\"\"priority\"\":\"\"high\"\"}}\"\n",
                )
            }],
        )
    };

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let (instruction, property) = self.work();
        let routing = matches!(self.preset, Preset::Category | Preset::Outcomes).then_some(self.routing);
        routing.iter().for_each(|routing| routing.check(self.preset == Preset::Outcomes, scope));
        let instructions = [instruction.to_owned()]
            .into_iter()
            .chain(routing.as_ref().map(Routing::instructions))
            .collect::<Vec<_>>()
            .join("\n\n");
        let generated =
            object([property].into_iter().chain(routing.as_ref().map(|routing| (ROUTING, routing.schema()))));
        scope.generate("prompt", instructions.as_str());
        scope.generate("outputSchema", generated.clone());

        let prompt = scope.required_template("prompt", &self.prompt, "Write the prompt.");
        let message =
            Message::guided(Message::about(scope, "context", "Context", self.context), "The guidance", prompt);
        let form = scope
            .accept("outputSchema", AnswerForm::from_schema(self.output_schema.unwrap_or(generated)))?
            .mending_labels();
        match (&routing, form.schema_of(ROUTING)) {
            (Some(routing), own) if !own.is_some_and(|own| routing.fits(own)) || !form.requires(ROUTING) => {
                scope.problem(
                    Some("outputSchema"),
                    "The schema no longer fits the routing preset. Apply the preset again.",
                );
            }
            (None, Some(_)) => {
                scope.note("The schema has a routing column left over from a preset, and no row is routed by it.")
            }
            _ => {}
        }
        let Some(routing) = routing else { return Some(Brief::new(message, Frame::new(instructions, form))) };
        let branching = Some(routing.branching());
        let frame = Frame::new(instructions, form)
            .read_by(move |reply, _| routing.check_outcomes(&reply[ROUTING]).map(|()| None));
        Some(Brief { branching, ..Brief::new(message, frame) })
    }
}
