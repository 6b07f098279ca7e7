use rowmill_embed::Label;
use rowmill_table::ColumnType::{Number, Text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::ai::schemas::{confidence, object, one_of, reasoning};
use crate::ai::{AiKind, AnswerForm, Branching, Brief, Choices, Frame, Message, Pick, about};
use crate::check::Scope;
use crate::error::unknown;
use crate::kind::ports::{Branch, ERROR, OTHERWISE, is_reserved};
use crate::kind::{About, Example};
use crate::workflow::MAIN;

const INSTRUCTIONS: &str = "Decide which one of the branches below the context should take, by what each is for. Choose otherwise \
                            where none applies: do not stretch one to fit. Lower your confidence where two apply about equally, \
                            or where the context says too little.";
const DEFAULT_THRESHOLD: f64 = 0.7;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    /// Two or more. Each id is a port, and its description says when to take it.
    #[serde(default)]
    #[schemars(title = "Branches", extend("x-widget" = "records"))]
    branches: Vec<Alternative>,
    /// What to decide about. The whole row if left empty.
    #[schemars(title = "About", extend("x-widget" = "template"))]
    context: Option<String>,
    /// A row is unsure below this confidence.
    #[schemars(title = "Least confidence", range(min = 0, max = 1), extend("x-half" = true, "default" = DEFAULT_THRESHOLD))]
    threshold: Option<f64>,
    /// The id of the branch for unsure and unmatched rows. If left empty, they take otherwise.
    #[schemars(title = "Default branch", extend("x-widget" = "branch", "x-half" = true))]
    default_branch: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Alternative {
    #[schemars(title = "Id")]
    id: String,
    #[schemars(title = "Label")]
    label: String,
    #[schemars(title = "When to take it")]
    description: String,
}

impl Alternative {
    fn title(&self) -> &str {
        if self.label.trim().is_empty() { &self.id } else { &self.label }
    }
}

impl AiKind for Decision {
    const ABOUT: About = About {
        outputs: &[MAIN, OTHERWISE, ERROR],
        built_in: true,
        ..about(
            "ai.decision",
            "Decide",
            "Sends each row down the branch that fits it. Unsure rows take a branch of their own.",
            &[Example {
                port: OTHERWISE,
                ..Example::asking(
                    "An unsure row takes otherwise, with the reason",
                    r#"{ "branches": [{ "id": "sales", "description": "Wants to buy" }, { "id": "support", "description": "Has a fault" }], "runOn": "all" }"#,
                    "text\nHow much is the fix?\n",
                    &[r#"{"reasoning": "It could be either.", "branch": "sales", "confidence": 0.5}"#],
                    "text,branch,confidence,reasoning\nHow much is the fix?,,0.5,\"Unsure of sales, below 0.7. It could be either.\"\n",
                )
            }],
        )
    };

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let ids: Vec<String> = self.branches.iter().map(|branch| branch.id.clone()).collect();
        let default = self.default_branch.filter(|id| !id.is_empty());
        scope.accept("branches", super::check_names("branch", 2, ids.iter().map(String::as_str)));
        if let Some(id) = ids.iter().find(|id| is_reserved(id)) {
            scope.problem(Some("branches"), format!("The id \"{id}\" is taken by a port that every such node has."));
        }
        if let Some(id) = default.as_ref().filter(|id| !ids.contains(id)) {
            scope.problem(Some("defaultBranch"), unknown("branch", id, ids.iter().map(String::as_str)));
        }
        let message =
            self.branches.iter().fold(Message::about(scope, "context", "Context", self.context), |message, branch| {
                Message::guided(
                    message,
                    format!("Branch \"{}\" ({})", branch.id, branch.title()),
                    scope.template("branches", &branch.description),
                )
            });

        let choice = one_of(ids.iter().map(String::as_str).chain([OTHERWISE]));
        let (threshold, known) = (self.threshold.unwrap_or(DEFAULT_THRESHOLD), ids.clone());
        let pick = Pick {
            rule: json!([threshold, default]),
            of_cell: |id| if id.is_null() { OTHERWISE.into() } else { id },
            ..Pick::new("branch", choice.clone())
        };
        let form = AnswerForm::built(
            object([("reasoning", reasoning()), ("branch", choice), ("confidence", confidence())]),
            &["branch"],
        );
        let frame = Frame::new(INSTRUCTIONS, form).picking(pick).read_by(move |reply, _| {
            let is_sure = reply["confidence"].as_f64().is_some_and(|confidence| confidence >= threshold);
            let (branch, doubt) = match known.iter().find(|id| reply["branch"] == **id) {
                Some(id) if is_sure => (Some(id), String::new()),
                Some(id) => (default.as_ref(), format!("Unsure of {id}, below {threshold}. ")),
                None => (default.as_ref(), "No branch fits. ".to_owned()),
            };
            let reasoning = doubt + reply["reasoning"].as_str().unwrap_or_default();
            Ok(Some(json!({ "branch": branch, "confidence": reply["confidence"], "reasoning": reasoning })))
        });
        let label = |branch: &Alternative| Label {
            name: branch.title().to_owned(),
            description: branch.description.clone(),
            examples: Vec::new(),
        };
        let choices = Choices::new(
            self.branches.iter().map(label).collect(),
            ids.clone(),
            |ranked, reasoning| json!({ "reasoning": reasoning, "branch": ranked[0].0, "confidence": ranked[0].1 }),
        );

        let ports =
            self.branches.iter().map(|branch| Branch { label: branch.title().to_owned(), ..Branch::new(&branch.id) });
        let branching = Branching {
            branches: ports.filter(|branch| !branch.port.is_empty()).chain([Branch::new(OTHERWISE)]).collect(),
            field: "branch",
            ways: Box::new(move |branch, _| vec![ids.iter().position(|id| id == branch.text()).unwrap_or(ids.len())]),
            on_failure: None,
        };
        let brief = Brief::new(message, Frame { choices: Some(choices), ..frame });
        Some(Brief {
            branching: Some(branching),
            ..brief.with_fields(&[("branch", Text), ("confidence", Number), ("reasoning", Text)])
        })
    }
}
