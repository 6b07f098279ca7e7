//! A workflow's versions, and what changed in each.

use std::mem::take;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use ts_rs::TS;

use super::Engine;
use crate::Result;
use crate::store::{Occasion, VersionId, WorkflowId, as_restored, as_version};
use crate::workflow::{Change, Workflow};

/// Past this, a comparison of two texts settles for a coarser answer.
const COMPARING_TIME: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Serialize, TS)]
pub struct Version {
    pub id: VersionId,
    #[ts(type = "string")]
    pub at: Timestamp,
    pub occasion: Occasion,
    pub nodes: usize,
    /// Since the version before it.
    pub changes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Versions {
    /// What has changed since the latest.
    pub unkept: Vec<String>,
    /// The latest first.
    pub kept: Vec<Version>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ChangeView {
    pub words: String,
    /// A long text, with the words that went and those that came.
    pub text: Vec<Stretch>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "type", content = "text", rename_all = "camelCase")]
pub enum Stretch {
    Same(String),
    Removed(String),
    Added(String),
}

impl Engine {
    pub fn versions(&self, id: WorkflowId) -> Result<Versions> {
        let (now, stored) = (as_version(self.store().workflow(id)?), self.store().versions(id)?);
        let since = |new: &Workflow, position: usize| {
            let changes = position.checked_sub(1).map(|before| new.changes_since(&stored[before].workflow));
            changes.into_iter().flatten().map(|change| change.words).collect()
        };
        let kept = stored.iter().enumerate().rev().map(|(position, version)| Version {
            id: version.id,
            at: version.at,
            occasion: version.occasion,
            nodes: version.workflow.nodes.len(),
            changes: since(&version.workflow, position),
        });
        Ok(Versions { unkept: since(&now, stored.len()), kept: kept.collect() })
    }

    /// What changed between two versions. None stands for the workflow as it is now.
    pub fn compare_versions(
        &self,
        id: WorkflowId,
        old: Option<VersionId>,
        new: Option<VersionId>,
    ) -> Result<Vec<ChangeView>> {
        let load = |version| match version {
            Some(version) => self.store().version(id, version),
            None => self.store().workflow(id).map(as_version),
        };
        let view = |Change { words, texts }| ChangeView {
            words,
            text: texts.map(|(old, new)| stretches(&old, &new)).unwrap_or_default(),
        };
        Ok(load(new)?.changes_since(&load(old)?).into_iter().map(view).collect())
    }

    /// Keeps the workflow as it is now, and returns the version, for the editor to take as one more edit.
    pub fn restore_version(&self, id: WorkflowId, version: VersionId) -> Result<Workflow> {
        let restored = as_restored(self.store().version(id, version)?, self.store().workflow(id)?);
        self.store().keep_version(id, Occasion::BeforeRestore)?;
        Ok(restored)
    }
}

/// `new`, word by word, against `old`.
pub fn stretches(old: &str, new: &str) -> Vec<Stretch> {
    let diff = TextDiff::configure().timeout(COMPARING_TIME).diff_words(old, new);
    let (mut stretches, mut removed, mut added) = (Vec::new(), String::new(), String::new());
    let words: Vec<_> = diff.iter_all_changes().collect();
    for run in words.chunk_by(|a, b| a.tag() == b.tag()) {
        let text: String = run.iter().map(|word| word.value()).collect();
        match run[0].tag() {
            ChangeTag::Delete => removed += &text,
            ChangeTag::Insert => added += &text,
            // A space that two changed phrases have in common would only chop both up.
            ChangeTag::Equal if text == " " && !removed.is_empty() && !added.is_empty() => {
                removed += &text;
                added += &text;
            }
            ChangeTag::Equal => {
                stretches.extend([
                    Stretch::Removed(take(&mut removed)),
                    Stretch::Added(take(&mut added)),
                    Stretch::Same(text),
                ]);
            }
        }
    }
    stretches.extend([Stretch::Removed(removed), Stretch::Added(added)]);
    stretches.retain(|(Stretch::Same(text) | Stretch::Removed(text) | Stretch::Added(text))| !text.is_empty());
    stretches
}
