//! What the assistant may not decide. It is told from settings alone, before any check could open a file.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value;

use super::Consent;
use super::privacy::holds_rows;
use crate::kind::Widget;
use crate::share::{Need, needs_of};
use crate::workflow::{Bundle, Node, Workflow, differing};
use crate::{Problem, nodes};

pub struct Bounds<'a> {
    /// The workflow as the user has it.
    pub now: &'a Workflow,
    pub consent: &'a Consent,
    /// The user's presets and functions.
    pub library: &'a Bundle,
}

/// The setting that a problem or a need is with, where that is one inside a group.
fn outermost(setting: &str) -> &str {
    setting.split('.').next().unwrap_or(setting)
}

/// Whether it reaches nothing of the user's.
fn is_harmless(need: &Need) -> bool {
    matches!(need, Need::Script | Need::Notices | Need::Trigger(_))
}

fn is_sent(node: &Node, setting: &str) -> bool {
    nodes::find(&node.kind).is_some_and(|kind| kind.sends.contains(&setting))
}

impl Bounds<'_> {
    /// Puts back each setting that is not the assistant's to change, and says which.
    pub fn hold(&self, workflow: &mut Workflow) -> Vec<Problem> {
        let mut held = Vec::new();
        for node in workflow.nodes.iter_mut().filter(|node| self.now.node(&node.id) != Some(node)) {
            let blank = Node::bare("", &node.kind, Default::default());
            let before = self.now.node(&node.id).filter(|old| old.kind == node.kind).unwrap_or(&blank);
            // Putting one setting back may give another a new meaning, so each is judged after the last.
            while let Some(setting) = self.overreach(before, node) {
                node.set(&setting, before.config.get(&setting).unwrap_or(&Value::Null));
                let message = format!("Only you can set {}.", node.title_of_setting(&setting));
                held.push(Problem::of_setting(&node.id, &setting, message));
            }
            let asked_for = node.config.clone();
            node.hold_to_grants_of(Some(before));
            for (setting, ..) in differing(&asked_for, &node.config) {
                held.push(Problem::of_setting(&node.id, setting, "Its secrets are withheld until you confirm them."));
            }
        }
        held
    }

    /// One of the changed settings that has to be put back.
    fn overreach(&self, before: &Node, node: &Node) -> Option<String> {
        let (had, has) = (self.needs(before), self.needs(node));
        let refused: Vec<&str> = (has.iter())
            .filter(|(setting, need)| !had.iter().any(|(_, old)| old == need) && !self.allows(node, setting, need))
            .map(|(setting, _)| *setting)
            .collect();
        // An agent's secrets can be withheld. Those of a request or a script would be put to a use that nobody chose.
        let uses_secret =
            had.iter().any(|(setting, need)| matches!(need, Need::Secret(_)) && !node.has(Widget::Grants, setting));
        // Another header row or separator would turn cells into the names of columns.
        let hides_cells = !self.consent.with_rows && node.settings(Widget::Read).next().is_some();
        let changed = differing(&before.config, &node.config);
        let barred = changed.iter().find(|(setting, _, value)| {
            let is_chosen = || node.has(Widget::Read, setting) || value.as_str().is_some_and(|text| self.names(text));
            uses_secret
                || refused.contains(setting)
                || node.has(Widget::Grants, setting)
                || holds_rows(before, setting)
                || hides_cells && node.knows(setting) && !is_chosen()
        });
        // A need may be put down to one setting and come of another, as a preset's model does.
        let cause = || changed.iter().find(|(setting, ..)| node.has(Widget::Preset, setting)).or(changed.last());
        barred.or_else(|| cause().filter(|_| !refused.is_empty())).map(|(setting, ..)| (*setting).to_owned())
    }

    fn allows(&self, node: &Node, setting: &str, need: &Need) -> bool {
        match need {
            Need::Model(id) => id.is_empty() || self.names(id) || self.needs_of_all(self.now).contains(need),
            // A word such as "tickets", or a lone "/", is not meant as a path.
            Need::Read(path) | Need::Write(path) => {
                let is_path = Path::new(path).extension().is_some() || path.contains(['/', '\\']);
                is_path && path.contains(char::is_alphanumeric) && is_among(&self.consent.words, path)
            }
            Need::Host(host) => is_sent(node, setting) && is_address_among(&self.consent.words, host),
            Need::Function(name) | Need::Workflow(name) | Need::Events(name) | Need::Knowledge(name) => {
                self.names(name)
            }
            Need::ReadRecords(name) | Need::ChangeRecords(name) | Need::SetStatus(name) => self.names(name),
            // Secrets, tools and every other sort of need are the user's alone.
            _ => is_harmless(need),
        }
    }

    fn names(&self, name: &str) -> bool {
        is_among(&self.consent.words.to_lowercase(), &name.to_lowercase())
    }

    fn needs(&self, node: &Node) -> Vec<(&'static str, Need)> {
        let needs = needs_of(node, &self.now.uses, self.library).into_iter();
        needs.map(|(setting, need)| (outermost(setting), need)).collect()
    }

    fn needs_of_all(&self, workflow: &Workflow) -> IndexSet<Need> {
        workflow.nodes.iter().flat_map(|node| self.needs(node)).map(|(_, need)| need).collect()
    }

    /// What `workflow` would do that the user's does not.
    pub fn new_needs(&self, workflow: &Workflow) -> Vec<Need> {
        self.needs_of_all(workflow).difference(&self.needs_of_all(self.now)).cloned().collect()
    }

    /// Whether only the user can mend `problem`, such as by choosing a file. `held` is what `hold` said.
    pub fn is_for_the_user(&self, workflow: &Workflow, problem: &Problem, held: &[Problem]) -> bool {
        let node = problem.node.as_ref().and_then(|id| workflow.node(id));
        let (Some(node), Some(setting)) = (node, problem.setting.as_deref().map(outermost)) else { return false };
        let value = node.config.get(setting).unwrap_or(&Value::Null);
        let is_blank = value.is_null() || *value == "";
        // A blank setting would name something of the user's, if filling it in gives a need.
        let mut filled = node.clone();
        filled.set(setting, &if is_blank { "name".into() } else { value.clone() });
        let refers = self.needs(&filled).iter().any(|(own, need)| *own == setting && !is_harmless(need));
        let is_own_work =
            is_sent(node, setting) || [Widget::Script, Widget::Capabilities].iter().any(|it| node.has(*it, setting));
        held.iter().any(|note| note.node == problem.node && note.setting.as_deref() == Some(setting))
            || node.has(Widget::Grants, setting)
            || refers && !is_own_work
            || is_blank && (is_sent(node, setting) || setting == "publicSites")
    }
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || "\"'`“”‘’()<>".contains(letter)
}

fn starts_with_gap(text: &str) -> bool {
    text.trim_start_matches(['.', ',', ';', ':', '!', '?']).chars().next().is_none_or(is_gap)
}

/// Whether `name` stands in `words` by itself, and not as part of a longer one.
fn is_among(words: &str, name: &str) -> bool {
    let stands_alone =
        |(at, _)| words[..at].chars().next_back().is_none_or(is_gap) && starts_with_gap(&words[at + name.len()..]);
    !name.trim().is_empty() && words.match_indices(name).any(stands_alone)
}

fn is_address_among(words: &str, host: &str) -> bool {
    let words = words.to_lowercase();
    words.split(&format!("://{host}")).skip(1).any(|rest| rest.starts_with(['/', '?']) || starts_with_gap(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_of_a_path_or_of_an_address_is_not_named() {
        let words = "Read “/data/my tickets.csv”, post to https://api.example.com.test/hook, and save out.xlsx.";
        assert!(is_among(words, "/data/my tickets.csv") && is_among(words, "out.xlsx"));
        assert!(!["/data", "/data/my tickets", "out.xls", ".xlsx", "", " "].iter().any(|name| is_among(words, name)));
        assert!(is_address_among(words, "api.example.com.test"));
        assert!(!["api.example.com", "example.com.test", "out.xlsx"].iter().any(|host| is_address_among(words, host)));
    }
}
