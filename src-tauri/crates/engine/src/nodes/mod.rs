//! The kinds of node, a file each.

mod ai_prompt;
mod file_read;
mod file_write;
mod flow_call;
mod flow_if;
mod flow_merge;
mod flow_switch;
mod flow_variables;
mod table_inline;
mod trigger_manual;

use crate::ai::Ai;
use crate::kind::{KindInfo, Registered};

static KINDS: [Registered; 10] = [
    Registered::of::<file_read::FileRead>(),
    Registered::of::<table_inline::TableInline>(),
    Registered::of::<Ai<ai_prompt::Prompt>>(),
    Registered::of::<flow_if::If>(),
    Registered::of::<flow_switch::Switch>(),
    Registered::of::<flow_merge::Merge>(),
    Registered::of::<flow_variables::Variables>(),
    Registered::of::<flow_call::Call>(),
    Registered::of::<trigger_manual::Manual>(),
    Registered::of::<file_write::FileWrite>(),
];

/// Every kind of node, with the schema of its settings.
pub fn kinds() -> Vec<KindInfo> {
    KINDS.iter().map(|kind| KindInfo { about: kind.about, schema: kind.schema() }).collect()
}

pub(crate) fn find(name: &str) -> Option<&'static Registered> {
    KINDS.iter().find(|kind| kind.about.kind == name)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.about.kind)
}
