use std::sync::Arc;

use rowmill_table::{Cell, Table};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::check::Scope;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::share::Need;
use crate::trigger::{Cause, Cue, rows_of_post};
use crate::workflow::MAIN;

const PER_MINUTE: u32 = 60;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    /// What a post looks like, with a column for each of its fields. Tests and runs by hand take this.
    #[serde(default)]
    #[schemars(title = "Sample post", extend("x-widget" = "rows"))]
    sample: Vec<Map<String, Value>>,
    /// Further posts are refused, and told when to try again.
    #[schemars(title = "Posts a minute", range(min = 1, max = 60_000), extend("x-half" = true, "default" = PER_MINUTE))]
    per_minute: Option<u32>,
}

impl Kind for Webhook {
    const ABOUT: About = About {
        kind: "trigger.webhook",
        title: "When a program posts",
        description: "Starts the workflow with each JSON object, or list of them, that a program on this computer posts to its webhook.",
        category: Category::Trigger,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "Run by hand, it gives the sample",
            r#"{ "sample": [{ "ticket": "007", "text": "Late again" }] }"#,
            "",
            "ticket,text\n007,Late again\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.summarise("Starts with each post");
        scope.detail(
            "Its address and token are shown when you switch it on. Every node can read a post's field as ctx.<name>.",
        );
        scope.waits_for(Cue::Post { per_minute: self.per_minute.unwrap_or(PER_MINUTE) });
        let sample = if self.sample.is_empty() { "{}".to_owned() } else { Value::from_iter(self.sample).to_string() };
        let sample = scope.accept("sample", rows_of_post(&sample, scope.node().as_str()))?;
        let rows = match scope.cause() {
            Some(Cause::Post { body }) => {
                completed(scope.accept("sample", rows_of_post(body, scope.node().as_str()))?, &sample)
            }
            _ => sample,
        };
        scope.give_with_payload(rows.clone(), rows)
    }

    fn needs(_: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        vec![("sample", Need::Trigger("when a program posts to it".to_owned()))]
    }
}

/// Senders leave out the fields that they have no value for, and later nodes count on the sample's.
fn completed(mut post: Table, sample: &Table) -> Table {
    for column in sample.columns() {
        if post.column(column.name()).is_none() {
            let nulls = std::iter::repeat_n(Cell::Null, post.len()).collect();
            post = post.with_column(column.heading().clone(), column.kind(), nulls);
        }
    }
    post
}
