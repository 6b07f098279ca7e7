//! Rowmill's behaviour, behind one [`Engine`] that the app and the command line share.
//!
//! A `workflow` is `check`ed into steps, one for each of its `nodes`. The same steps are then `run`
//! for a preview, a quote, a test or in earnest. Calls to models go through the `journal`, which is
//! part of the `store`.

mod ai;
mod api;
mod assistant;
mod background;
mod check;
mod compare;
mod desktop;
mod error;
mod files;
mod inbox;
mod journal;
mod keys;
mod kind;
mod knowledge;
mod logging;
mod mcp;
mod models;
mod nodes;
mod records;
mod run;
mod scheduler;
mod script;
mod share;
mod store;
mod template;
mod trigger;
mod web;
mod workflow;

#[cfg(feature = "fuzzing")]
pub use ai::fuzzing::read_in_every_form;
pub use ai::{
    AnswerField, CascadeReport, ClassAgreement, EconomyOffer, Estimate, Judgement, Mark, PromptView, Review, RunOn,
    StepView, TraceView, placeholder,
};
pub use api::*;
pub use assistant::{ChangeMark, Draft, NodeChange, Proposal, Turn};
pub use check::{NodeOutline, Outline};
pub use compare::{
    ClassScore, ComparedAnswer, ComparedRow, Comparison, Confusion, Difference, Finding, Outcome, Score, SharedResult,
    VariantResult,
};
pub use error::{Error, Problem, Result};
pub use inbox::{AskView, Decision, InboxEntry, RequestForm, RequestId, RequestKind, Shown, Undo};
pub use jiff::Timestamp;
pub use journal::{AttemptView, Expense, PackText, Purpose, ToolState, ToolUse};
pub use kind::{Category, Example, KindInfo};
pub use knowledge::{BaseId, Hit, Indexing, Passage, SearchBy, Updated};
pub use logging::log_to;
pub use mcp::{McpConnection, McpSecret, McpServer, McpTool, ToolResult};
pub use models::{KeySource, Preset, Provider};
pub use nodes::kinds;
pub use records::{
    ActionId, Query as RecordQuery, RecordChange, RecordEdit, RecordField, RecordTable, RecordTableId, RunChanges,
    TableEdit, Undone,
};
pub use rowmill_document as document;
pub use rowmill_llm::{Price, ProviderKind, Secret, Usd};
pub use rowmill_table as table;
pub use run::{Focus, NodeProgress, NodeReport, Progress, Quote, RunId, RunReport, RunStatus, Trial};
pub use scheduler::{News, Scheduler};
pub use script::SavedFunction;
pub use share::{Choices, Export, Extra, ExtraOffer, ImportReview, Need, NeedGroup, ReviewLine};
pub use store::{Occasion, Settings, Shelf, SpendLine, Spending, Storage, VersionId, WorkflowId};
pub use template::{Function, functions};
pub use trigger::EventKind;
pub use web::NamedSecret;
pub use workflow::{Correction, Node, NodeId, Workflow, file_schema};
