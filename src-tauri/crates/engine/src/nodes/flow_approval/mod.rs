mod step;

use std::sync::Arc;

use jiff::SignedDuration;
use rowmill_table::{Column, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use self::step::{ApprovalStep, PORTS};
use crate::check::Scope;
use crate::inbox::{RequestForm, RequestKind};
use crate::kind::plain::columns;
use crate::kind::ports::{Branch, InputPort};
use crate::kind::{About, Category, Example, Kind, Step};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    /// What to look out for. It is shown above the rows.
    #[serde(default)]
    #[schemars(title = "Note to the reviewer", extend("x-widget" = "textarea"))]
    instructions: String,
    /// Every column if none is chosen.
    #[serde(default)]
    #[schemars(title = "Columns to show", extend("x-widget" = "columns"))]
    show: Vec<String>,
    /// Lets the reviewer change cells before deciding.
    #[schemars(title = "Allow edits", extend("default" = true))]
    allow_edits: Option<bool>,
    /// They are always shown. If none is chosen, the shown columns that the latest node added.
    #[serde(default)]
    #[schemars(title = "Columns to edit", extend("x-widget" = "columns", "x-when" = { "allowEdits": [true] }))]
    edit: Vec<String>,
    /// Rows that are undecided by then leave as timed out. With no limit, they wait until they are decided.
    #[schemars(title = "Time out after (hours)", range(min = 0.01, max = 8760))]
    timeout_hours: Option<f64>,
}

impl Kind for Approval {
    const ABOUT: About = About {
        kind: "flow.approval",
        title: "Wait for approval",
        description: "Holds the rows in the Inbox, also across restarts, until a person approves, edits or rejects them. \
                      A test passes them on as approved.",
        category: Category::Flow,
        inputs: &[InputPort::ROWS],
        outputs: &PORTS,
        built_in: false,
        examples: &[Example {
            title: "Once both replies have been approved in the Inbox",
            config: r#"{ "edit": ["reply"], "timeoutHours": 48 }"#,
            input: "to,reply\nAda,Refunded\nBo,Sent today\n",
            replies: &[],
            port: "approved",
            output: "to,reply,decision,edited\nAda,Refunded,approved,false\nBo,Sent today,approved,false\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let branches = PORTS.map(Branch::new).to_vec();
        let shape = scope.input().map(|input| step::results_for(input, scope.node()).table());
        scope.predict_branches(shape.as_ref(), &branches);
        scope.reads_the_world();
        scope.summarise(
            self.timeout_hours.map_or("By a person".to_owned(), |hours| format!("By a person, within {hours} h")),
        );
        let form = self.form(&scope.input()?, scope)?;
        if !form.editable.is_empty() {
            scope.detail(format!("The reviewer can edit {}.", form.editable.join(", ")));
        }
        let patience = self.timeout_hours.map(|hours| SignedDuration::from_secs((hours * 3600.0).round() as i64));
        Some(Arc::new(ApprovalStep { form, patience, branches }))
    }
}

impl Approval {
    fn form(&self, input: &Table, scope: &mut Scope) -> Option<RequestForm> {
        let allows_edits = self.allow_edits.unwrap_or(true);
        let show = scope.accept("show", columns(input, &self.show));
        let edit = scope.accept("edit", columns(input, if allows_edits { &self.edit } else { &[] }));
        let (show, edit) = show.zip(edit)?;
        let is_among = |chosen: &[&Column], column: &Column| chosen.iter().any(|one| one.name() == column.name());
        let is_shown = |column: &&Column| show.is_empty() || is_among(&show, column) || is_among(&edit, column);
        let shown: Vec<&Column> = input.columns().iter().filter(is_shown).collect();
        let latest = shown.last().map(|column| &column.heading().origin);
        let is_editable = |column: &&&Column| match edit[..] {
            [] => allows_edits && Some(&column.heading().origin) == latest,
            _ => is_among(&edit, column),
        };
        let name = |column: &&Column| column.name().to_owned();
        Some(RequestForm {
            kind: RequestKind::Approval,
            title: scope.title_of(scope.node()),
            instructions: self.instructions.clone(),
            columns: shown.iter().map(name).collect(),
            editable: shown.iter().filter(is_editable).map(name).collect(),
        })
    }
}
