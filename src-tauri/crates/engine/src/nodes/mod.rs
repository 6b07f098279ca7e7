//! The kinds of node, a file each.

mod ai_agent;
mod ai_ask;
mod ai_brain;
mod ai_classify;
mod ai_decision;
mod ai_extract;
mod ai_prompt;
mod ai_route;
mod ai_sentiment;
mod ai_summarize;
mod ai_transform;
mod ai_translate;
mod code_js;
mod file_read;
mod file_write;
mod flow_approval;
mod flow_call;
mod flow_if;
mod flow_merge;
mod flow_switch;
mod flow_variables;
mod folder_read;
mod http_request;
mod knowledge_search;
mod notify;
mod records_find;
mod records_save;
mod table_columns;
mod table_dedupe;
mod table_group;
mod table_inline;
mod table_join;
mod table_limit;
mod table_new;
mod table_sort;
mod table_split;
mod table_sql;
mod trigger_event;
mod trigger_file;
mod trigger_manual;
mod trigger_schedule;
mod trigger_webhook;

pub(crate) use ai_classify::suggest;
pub(crate) use folder_read::ATTACHMENT;
pub(crate) use trigger_event::EventTrigger;

use crate::ai::Ai;
use crate::assistant::Drafting;
use crate::kind::{KindInfo, Registered};
use crate::trigger::Timetable;

static KINDS: [Registered; 42] = [
    Registered::of::<file_read::FileRead>(),
    Registered::of::<folder_read::FolderRead>(),
    Registered::of::<table_inline::TableInline>(),
    Registered::of::<records_find::RecordsFind>(),
    Registered::of::<Ai<ai_prompt::Prompt>>(),
    Registered::of::<Ai<ai_classify::Classify>>(),
    Registered::of::<Ai<ai_extract::Extract>>(),
    Registered::of::<Ai<ai_summarize::Summarize>>(),
    Registered::of::<Ai<ai_translate::Translate>>(),
    Registered::of::<Ai<ai_sentiment::Sentiment>>(),
    Registered::of::<Ai<ai_transform::Transform>>(),
    Registered::of::<Ai<ai_ask::Ask>>(),
    Registered::of::<Ai<ai_decision::Decision>>(),
    Registered::of::<Ai<ai_route::Route>>(),
    Registered::of::<Ai<ai_brain::Brain>>(),
    Registered::of::<Ai<ai_agent::Agent>>(),
    Registered::of::<table_columns::Columns>(),
    Registered::of::<table_sort::Sort>(),
    Registered::of::<table_limit::Limit>(),
    Registered::of::<table_dedupe::Dedupe>(),
    Registered::of::<table_split::Split>(),
    Registered::of::<table_group::Group>(),
    Registered::of::<table_join::Join>(),
    Registered::of::<table_sql::Sql>(),
    Registered::of::<table_new::New>(),
    Registered::of::<flow_if::If>(),
    Registered::of::<flow_switch::Switch>(),
    Registered::of::<flow_merge::Merge>(),
    Registered::of::<flow_variables::Variables>(),
    Registered::of::<flow_call::Call>(),
    Registered::of::<knowledge_search::KnowledgeSearch>(),
    Registered::of::<flow_approval::Approval>(),
    Registered::of::<http_request::HttpRequest>(),
    Registered::of::<code_js::CodeJs>(),
    Registered::of::<trigger_manual::Manual>(),
    Registered::of::<Timetable>(),
    Registered::of::<trigger_file::FileTrigger>(),
    Registered::of::<trigger_webhook::Webhook>(),
    Registered::of::<EventTrigger>(),
    Registered::of::<file_write::FileWrite>(),
    Registered::of::<records_save::RecordsSave>(),
    Registered::of::<notify::Notify>(),
];

/// Steps that the engine runs for the editor, and that are never on a canvas.
static UNLISTED: [Registered; 2] = [Registered::of::<Ai<Drafting>>(), Registered::of::<Ai<suggest::Suggest>>()];

/// Every kind of node, with the schema of its settings.
pub fn kinds() -> Vec<KindInfo> {
    KINDS.iter().map(|kind| KindInfo { about: kind.about, schema: kind.schema() }).collect()
}

pub(crate) fn find(name: &str) -> Option<&'static Registered> {
    KINDS.iter().chain(&UNLISTED).find(|kind| kind.about.kind == name)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.about.kind)
}

/// The kinds that a Brain's capability can be.
fn readers() -> impl Iterator<Item = &'static Registered> {
    KINDS.iter().filter(|kind| kind.can_only_read)
}

/// Requires at least `least` of a `thing`, each with a name of its own.
fn check_names<'a>(thing: &str, least: usize, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = std::collections::HashSet::new();
    for name in names.map(str::trim) {
        if name.is_empty() {
            return Err(format!("Give every {thing} a name."));
        } else if !seen.insert(name.to_lowercase()) {
            return Err(format!("The {thing} \"{name}\" is listed twice."));
        }
    }
    match least {
        _ if seen.len() >= least => Ok(()),
        1 => Err(format!("List at least one {thing}.")),
        _ => Err(format!("List at least {least}: one {thing} is no choice.")),
    }
}
