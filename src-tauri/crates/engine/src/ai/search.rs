//! Web search, as a step of its own ahead of a node's question.
//!
//! It sees only the columns that the user named for it. The text being judged may hold anything,
//! including words meant to steer a search, and so it never reaches a model that can make one.

use std::sync::Arc;

use rowmill_table::{Cell, Cells, ColumnType, Field, Heading, Table};
use serde_json::Value;

use super::economy::Economy;
use super::question::{Manner, Respondent};
use super::step::AiStep;
use super::{AnswerForm, Brief, Frame, Message, placeholder};
use crate::check::Scope;
use crate::models::Model;
use crate::share::Need;
use crate::workflow::NodeId;

pub const FINDINGS: &str = "findings";
pub const SOURCES: &str = "sources";

const INSTRUCTIONS: &str = "Search the web about the subject below, for facts that bear on the task that follows. Report only \
                            what you found, in a few short sentences with names, figures and dates, and say so where you found \
                            nothing reliable or where the subject could be several things. Do not do the task yourself.";

pub fn require_ability(models: &[Model]) -> Result<(), String> {
    match models.iter().find(|model| !model.connection.endpoint.kind().can_search()) {
        Some(model) => {
            Err(format!("{} has no web search. OpenAI, Azure, Anthropic, Gemini and OpenRouter do.", model.id))
        }
        None => Ok(()),
    }
}

/// The search that goes ahead of `main`, on these columns. `purpose` is the user's own wording of the task.
pub fn step(scope: &mut Scope, columns: &[String], purpose: &str, main: &AiStep) -> Option<Arc<AiStep>> {
    let Respondent::Models(models) = &main.manner.respondent else {
        return scope.refuse(Some("webSearch"), "The built-in model cannot search the web. Connect a provider.");
    };
    scope.accept("webSearch", require_ability(models))?;
    if !scope.is_per_row() {
        return scope.refuse(Some("webSearch"), "A web search is made for each row, so call the model once per row.");
    }
    scope.require("webSearch", [Need::Search(columns.join(", "))])?;
    scope.reads_the_world();
    let named: Value = columns.iter().map(|name| (name.as_str(), placeholder(name))).collect();
    let message = Message::about(scope, "webSearch", "Subject", Some(named))?;
    let guidance =
        [format!("The task: {purpose}")].into_iter().chain(message.data_rule(false).map(str::to_owned)).collect();
    let Brief { frame, fields, .. } = Brief::new(None, Frame::new(INSTRUCTIONS, AnswerForm::Findings))
        .with_fields(&[(FINDINGS, ColumnType::Text), (SOURCES, ColumnType::Json)]);
    Some(Arc::new(AiStep {
        manner: Manner { guidance, searches: true, thinking: false, temperature: None, ..main.manner.clone() },
        message,
        frame,
        fields,
        branching: None,
        attachments: None,
        search: None,
        grounding: None,
        corrections: Vec::new(),
        pinned: Vec::new(),
        labels: main.labels.clone(),
        node: main.node.clone(),
        prefix: String::new(),
        limits: main.limits.for_search(),
        economy: Economy::default(),
        cascade: None,
        conduct: None,
        run_on: main.run_on,
        per_row: true,
    }))
}

/// `answered`, with the documents that are `cited` for each row, and the pages that its search drew on.
pub fn with_sources(
    answered: &Table,
    node: &NodeId,
    prefix: &str,
    searched: Option<&Table>,
    cited: impl Fn(usize) -> Vec<String>,
) -> Table {
    let field = Field { name: SOURCES.to_owned(), kind: ColumnType::Json };
    let heading = Heading::for_fields(answered.names(), node.as_str(), prefix, &[field]).remove(0);
    let (pages, mut cells) = (searched.and_then(|searched| searched.field(node.as_str(), SOURCES)), Cells::default());
    for (row, status) in answered.statuses().iter().enumerate() {
        let pages = pages.map_or(Cell::Null, |column| column.cell(row));
        match status.is_ok().then(|| cited(row)) {
            None => cells.push(Cell::Missing),
            Some(documents) if documents.is_empty() => cells.push(pages),
            Some(documents) => {
                let all = [documents, serde_json::from_str(pages.text()).unwrap_or_default()].concat();
                cells.push(Cell::Json(&Value::from(all).to_string()));
            }
        }
    }
    answered.with_column(heading, ColumnType::Json, cells)
}
