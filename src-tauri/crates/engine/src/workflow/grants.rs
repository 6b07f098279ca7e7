//! An agent's grants are the user's alone to give. They do not travel, and the assistant cannot touch them.

use serde_json::Value;

use super::{Node, texts_in};
use crate::kind::Widget;

/// Within the grants: the secrets that are ticked, and whether they wait for the user to confirm them.
pub const SECRETS: &str = "secrets";
const SECRETS_WITHHELD: &str = "secretsWithheld";

impl Node {
    /// Says whether it had any.
    pub(crate) fn clear_grants(&mut self) -> bool {
        let mut had_any = false;
        for setting in self.settings(Widget::Grants) {
            self.configs_mut().for_each(|config| had_any |= config.shift_remove(setting).is_some());
        }
        had_any
    }

    /// For a node that someone other than the user has made or changed. It gets the grants that it had `before`, and
    /// no others. If its settings are not what they were, its secrets are withheld until the user confirms them.
    pub fn hold_to_grants_of(&mut self, before: Option<&Node>) {
        let before = before.filter(|before| before.kind == self.kind);
        for setting in self.settings(Widget::Grants) {
            let Some((before, grants)) = before.and_then(|before| Some((before, before.config.get(setting)?))) else {
                self.config.shift_remove(setting);
                continue;
            };
            self.config.insert(setting.to_owned(), grants.clone());
            if self.config != before.config && texts_in(grants.get(SECRETS)).next().is_some() {
                self.config[setting][SECRETS_WITHHELD] = Value::Bool(true);
            }
        }
    }
}
