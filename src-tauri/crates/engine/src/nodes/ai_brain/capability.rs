//! A node that a planner may call. Its settings are checked once, before any model has spoken. What a model supplies
//! reaches it only as the cells of a table, which are never a template, a query or code.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use regex::{Captures, Regex};
use rowmill_table::{Cell, ColumnType, Heading, RowId, Table};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::ai::agent::{Done, Offer, Setback, Tool, Visit, rows_for_a_model};
use crate::ai::schemas::object;
use crate::check::{Checked, Scope, entry_outputs};
use crate::error::unknown;
use crate::kind::ports::{CTX, InputPort, LOOKUPS};
use crate::kind::{About, Inputs, Outputs, Widget, main_output};
use crate::nodes::{self, check_names};
use crate::run::SideEnd;
use crate::script::is_name;
use crate::template::Variable;
use crate::workflow::{MAIN, Node, NodeId};

/// What a capability's templates and queries call the row, and the one row of arguments.
const ROW: &str = "row";
const ARGUMENTS: &str = "arguments";

/// With any braces around it, and any quotes around those.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"ctx\.brain\.arguments\.(\w+)";
    Regex::new(&format!(r#"['"]\{{\{{\s*{name}\s*\}}\}}['"]|\{{\{{\s*{name}\s*\}}\}}|{name}"#))
        .expect("the pattern is valid")
});

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Capability {
    #[schemars(title = "Key")]
    key: String,
    #[schemars(title = "What it tells")]
    description: String,
    #[schemars(title = "Node")]
    kind: String,
    #[schemars(title = "Arguments")]
    arguments: Vec<Argument>,
    /// `arguments`, or the id of a node that is wired to the lookups port. The row itself if left out.
    #[schemars(title = "Works on")]
    table: Option<String>,
    config: Map<String, Value>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Argument {
    #[schemars(title = "Name")]
    name: String,
    #[serde(rename = "type")]
    #[schemars(title = "Type", extend("default" = "string"))]
    kind: ArgumentType,
    #[schemars(title = "Description")]
    description: String,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ArgumentType {
    #[default]
    #[schemars(title = "Text")]
    String,
    #[schemars(title = "Number")]
    Number,
    #[schemars(title = "Yes/no")]
    Boolean,
}

impl ArgumentType {
    fn types(self) -> (&'static str, ColumnType) {
        match self {
            ArgumentType::String => ("string", ColumnType::Text),
            ArgumentType::Number => ("number", ColumnType::Number),
            ArgumentType::Boolean => ("boolean", ColumnType::Boolean),
        }
    }
}

impl Argument {
    fn variable(&self) -> Variable {
        let (label, description) = (self.name.clone(), self.description.clone());
        Variable {
            expression: format!("ctx.brain.{ARGUMENTS}.{label}"),
            group: "Arguments".to_owned(),
            label,
            description,
        }
    }
}

impl Capability {
    pub fn offer(&self, scope: &mut Scope) -> Option<Offer> {
        let inputs = scope.input().and(scope.inputs())?;
        let setting = &format!("capabilities.{}", self.key);
        if self.description.trim().is_empty() {
            scope.problem(Some(setting), "Say what it tells, so that the planner knows when to call it.");
        }
        let (node, about) = scope.accept(setting, self.node(&inputs))?;
        let source = self.table.as_deref().filter(|id| !id.is_empty()).unwrap_or(ROW).into();
        let given = tables(&inputs, &self.arguments, &Value::Null);
        let variables = self.arguments.iter().map(Argument::variable).collect();
        let checked = scope.aside(setting, node, &given, &wires(about, &source, &inputs), variables)?;
        let id = NodeId::from(self.key.as_str());
        let node = &checked.nodes[&id];
        if let Some(overreach) = node.step.as_ref()?.overreach() {
            return scope.refuse(Some(setting), overreach);
        }
        let schema = |Argument { kind, description, .. }: &Argument| json!({ "type": kind.types().0, "description": description });
        let arguments = object(self.arguments.iter().map(|argument| (argument.name.as_str(), schema(argument))));
        // A test of a condition gives the rows that pass it.
        let port = if node.shapes.contains_key("true") { "true" } else { MAIN };
        let adds_to_the_row =
            [ROW, ARGUMENTS].contains(&source.as_str()) && !node.makes_new_rows && !about.inputs.is_empty();
        let call = Call { checked: checked.clone(), id, port, adds_to_the_row, arguments: self.arguments.clone() };
        Some(Offer::reading(&self.key, &self.description, arguments, call))
    }

    fn node(&self, inputs: &Inputs) -> Result<(Node, &'static About), String> {
        let Capability { key, kind, .. } = self;
        let (names, lookups) =
            (self.arguments.iter().map(|it| it.name.as_str()), inputs.lookups().map(|(id, _)| id.as_str()));
        let lookups = Vec::from_iter(lookups);
        if !is_name(key) || !names.clone().all(is_name) {
            return Err("Give each capability a key, and each argument a name, of letters, digits and _.".to_owned());
        } else if [ROW, ARGUMENTS].iter().chain(&lookups).any(|taken| taken == key) {
            return Err("That key is the name of one of its tables. Choose another.".to_owned());
        } else if let Some(table) =
            self.table.as_deref().filter(|id| !["", ARGUMENTS].contains(id) && !lookups.contains(id))
        {
            return Err(unknown("table wired to the lookups port called", table, lookups));
        }
        check_names("argument", 0, names.clone())?;
        let about = match nodes::find(kind) {
            Some(found) if found.can_only_read => &found.about,
            Some(_) => return Err(format!("A capability only reads or computes, and {kind} does not.")),
            None => return Err(unknown("kind of node", kind, nodes::readers().map(|kind| kind.about.kind))),
        };
        let text = Value::from(self.config.clone()).to_string();
        if let Some(name) = MENTION
            .captures_iter(&text)
            .map(|found| mentioned(&found))
            .find(|name| !names.clone().any(|own| own == *name))
        {
            return Err(unknown("argument", name, names));
        }
        let mut node = Node::bare(key, kind, self.config.clone());
        let mut queries = node.texts(Widget::Query).map(|(_, query)| query);
        if queries
            .any(|query| MENTION.find_iter(query).any(|found| query[..found.start()].matches('\'').count() % 2 == 1))
        {
            return Err("An argument cannot stand inside quoted text. Join it on with ||.".to_owned());
        }
        drop(queries);
        let replace = |text: &str, by: fn(&str) -> String| {
            MENTION.replace_all(text, |found: &Captures| by(mentioned(found))).into_owned()
        };
        node.rewrite(Widget::Query, |query| replace(query, |name| format!("(SELECT \"{name}\" FROM {ARGUMENTS})")));
        node.rewrite(Widget::Script, |code| replace(code, |name| format!("lookups.{ARGUMENTS}[0].{name}")));
        Ok((node, about))
    }
}

fn mentioned<'a>(found: &Captures<'a>) -> &'a str {
    found.extract::<1>().1[0]
}

/// What stands before the capability: the row, the lookup tables, and the arguments, which are also in `ctx`.
fn tables(inputs: &Inputs, arguments: &[Argument], values: &Value) -> HashMap<NodeId, Outputs> {
    let with = |table: Table, name: &str, kind, value: &Value| {
        let heading = Heading { name: name.to_owned(), origin: ARGUMENTS.to_owned(), field: name.to_owned() };
        let json = value.to_string();
        table.with_column(
            heading,
            kind,
            table.ids().iter().map(|_| value.as_str().map_or(Cell::Json(&json), Cell::Text)).collect(),
        )
    };
    let one_row = Table::of_rows(ARGUMENTS, [RowId(0)]);
    let payload = inputs.ctx().unwrap_or(&one_row);
    let payload = payload.with_columns(payload.columns().iter().filter(|column| column.name() != "brain").cloned());
    let ctx = with(payload, "brain", ColumnType::Json, &json!({ ARGUMENTS: values }));
    let row = arguments.iter().fold(one_row, |table, it| with(table, &it.name, it.kind.types().1, &values[&it.name]));
    // SQLite has no table without a column.
    let row = if arguments.is_empty() { with(row, "none", ColumnType::Text, &Value::Null) } else { row };
    let own = [
        (ROW.into(), entry_outputs(inputs)),
        (ARGUMENTS.into(), Outputs::from([(MAIN.to_owned(), row), (CTX.to_owned(), ctx)])),
    ];
    inputs.lookups().map(|(id, table)| (id.clone(), main_output(table.clone()))).chain(own).collect()
}

/// `source` goes to the main input, and the other tables wherever the kind takes more.
fn wires(about: &About, source: &NodeId, inputs: &Inputs) -> Vec<(NodeId, &'static str)> {
    let consulted = || inputs.lookups().map(|(id, _)| id.clone()).chain([ARGUMENTS.into()]);
    let into = |port: &'static InputPort| -> Vec<NodeId> {
        let others = consulted().chain([ROW.into()]).filter(|id| id != source);
        match port.name {
            MAIN => [source.clone()].into_iter().chain(others.filter(|_| port.many)).collect(),
            LOOKUPS => consulted().collect(),
            _ => others.take(1).collect(),
        }
    };
    about.inputs.iter().flat_map(|port| into(port).into_iter().map(|id| (id, port.name))).collect()
}

struct Call {
    checked: Arc<Checked>,
    id: NodeId,
    port: &'static str,
    /// If so, the planner has seen all but the new columns.
    adds_to_the_row: bool,
    arguments: Vec<Argument>,
}

#[async_trait]
impl Tool for Call {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let work =
            visit.cx.run_aside(&self.checked, tables(visit.inputs, &self.arguments, &arguments), visit.id(), None);
        let Some(SideEnd::Finished(board)) = tokio::time::timeout(visit.time_left, work).await.ok().transpose()? else {
            return Err("Its time ran out.".to_owned().into());
        };
        let [whole, taken] =
            [MAIN, self.port].map(|port| board.table(&self.id, port).ok_or_else(|| "It gave no rows.".to_owned()));
        rows_for_a_model(&whole?.filter_by_status(|status| !status.is_ok()))?;
        let rows = taken?;
        let new =
            Vec::from_iter(rows.columns().iter().filter(|column| column.heading().origin == self.id.as_str()).cloned());
        let rows = if self.adds_to_the_row && !new.is_empty() { rows.with_columns(new) } else { rows };
        Ok(Done::found(rows_for_a_model(&rows)?))
    }
}
