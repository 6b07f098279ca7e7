//! Grounding a node's answers in a knowledge base: each row's prompt opens with the passages that its text finds.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Message;
use super::message::{Filled, block};
use super::step::AiStep;
use super::subject::Subject;
use crate::background::blocking;
use crate::check::Scope;
use crate::kind::Inputs;
use crate::knowledge::{Finder, Found, MOST_PASSAGES, USUAL_PASSAGES, quoted};
use crate::run::{Context, Halt, Reach, RunId};
use crate::store::Store;
use crate::template::{Bindings, RenderError, Template};

pub const RULE: &str = "Passages from the user's documents come first, each beneath its source. Base your answer on those \
                        that bear on it. Where none does, do not make up what the documents say.";
const LABEL: &str = "From the documents";
const NOT_YET: &str = "(The passages are found when this row is tested or run.)";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GroundingSettings {
    /// A knowledge base to ground the answer in. Its best passages go with each row, and a sources column names them.
    #[schemars(title = "Knowledge", extend("x-widget" = "knowledge"))]
    knowledge: Option<String>,
    /// What to look for in the knowledge base. If left empty, the row's text, or the values that the prompt inserts.
    #[schemars(title = "Search the knowledge for", extend("x-tab" = "settings", "x-widget" = "line", "x-with" = "knowledge"))]
    knowledge_query: Option<String>,
    /// How many passages go with each row. Each has up to about 200 tokens.
    #[schemars(title = "Passages", range(min = 1, max = MOST_PASSAGES))]
    #[schemars(extend("x-tab" = "settings", "x-with" = "knowledge", "default" = USUAL_PASSAGES))]
    knowledge_passages: Option<usize>,
}

pub struct Grounding {
    pub finder: Arc<Finder>,
    query: Option<Template>,
}

impl GroundingSettings {
    pub fn is_on(&self) -> bool {
        self.knowledge.as_ref().is_some_and(|name| !name.trim().is_empty())
    }

    /// None where it is off, or has a problem.
    pub fn check(&self, scope: &mut Scope, is_built_in: bool) -> Option<Grounding> {
        let name = self.knowledge.as_ref().filter(|_| self.is_on())?;
        if is_built_in {
            return scope.refuse(Some("knowledge"), "The built-in model cannot read passages. Connect a provider.");
        }
        let finder = scope.knowledge_base("knowledge", name, self.knowledge_passages.unwrap_or(USUAL_PASSAGES));
        let query = self.knowledge_query.as_ref().filter(|query| !query.trim().is_empty());
        Some(Grounding { query: query.and_then(|query| scope.template("knowledgeQuery", query)), finder: finder? })
    }
}

impl Grounding {
    pub fn query(&self, message: &Message, bindings: &Bindings, row: Option<usize>) -> Result<String, RenderError> {
        self.query.as_ref().map_or_else(|| message.own_text(bindings, row), |query| query.render(bindings, row))
    }
}

impl AiStep {
    /// None without a knowledge base, or where the query cannot be made yet.
    fn query(&self, subject: &Subject, row: usize) -> Option<String> {
        let query = self.grounding.as_ref()?.query(&self.message, &subject.bindings, subject.template_row(row));
        let is_guess = subject.bindings.has_guessed();
        query.ok().filter(|_| !is_guess)
    }

    /// The passages that go with `row`, where they have been found.
    pub(super) fn passages(&self, subject: &Subject, row: usize) -> Option<Found> {
        self.grounding.as_ref()?.finder.known(&self.query(subject, row)?)
    }

    pub(super) fn grounded(&self, filled: Filled, subject: &Subject, row: usize) -> Result<Filled, RenderError> {
        let Some(grounding) = &self.grounding else { return Ok(filled) };
        let query = grounding.query(&self.message, &subject.bindings, subject.template_row(row))?;
        let (text, awaited_tokens) = match grounding.finder.known(&query) {
            Some(found) if found.is_empty() => return Ok(filled),
            Some(found) => {
                // Not by rank, so that a prompt and its answer hold while an edit to the base only reorders them.
                let mut passages = found.to_vec();
                passages.sort();
                (quoted(&passages), None)
            }
            None => (NOT_YET.to_owned(), Some(grounding.finder.likely_tokens())),
        };
        Ok(Filled { prompt: format!("{}\n\n{}", block(LABEL, &text), filled.prompt), awaited_tokens, ..filled })
    }

    /// Finds the passages of the rows that are to be asked about.
    pub(super) async fn find_passages(self: &Arc<Self>, cx: &Context, inputs: &Inputs) -> Result<(), Halt> {
        let Some(Grounding { finder, .. }) = &self.grounding else { return Ok(()) };
        let (step, context, inputs) = (self.clone(), cx.clone(), inputs.clone());
        let due = blocking(move || {
            let subject = step.subject(&inputs, None, context.reach(), &context.moment());
            let reach = if step.per_row { context.reach() } else { Reach::ALL };
            let mut due = Vec::new();
            for (row, (status, &id)) in subject.rows.statuses().iter().zip(subject.rows.ids()).enumerate() {
                context.control().check()?;
                if status.is_usable() && reach.covers(row, id) {
                    due.extend(step.query(&subject, row));
                }
            }
            Ok::<_, Halt>(due)
        });
        cx.find_lasting_passages(finder, due.await?).await
    }

    /// Looks up the passages of a row that is only shown. With `may_search` it finds them too, where that needs no
    /// download and no update.
    pub(super) fn look_up_passages(&self, subject: &Subject, row: usize, may_search: bool) -> crate::Result<()> {
        let Some((Grounding { finder, .. }, query)) = self.grounding.as_ref().zip(self.query(subject, row)) else {
            return Ok(());
        };
        finder.find(&[query], may_search && finder.model.is_present(), &mut usize::from(may_search), None)
    }

    /// Has it use the passages that the node at this path had in `run`.
    pub fn recall_passages(&self, store: &Store, run: RunId, node: &str) -> crate::Result<()> {
        if let Some(Grounding { finder, .. }) = &self.grounding {
            store.run_passages(run, node)?.inspect(|kept| finder.recall(kept));
        }
        Ok(())
    }

    pub(super) fn share_passages_of(&self, other: &AiStep) {
        if let Some((own, others)) = self.grounding.as_ref().zip(other.grounding.as_ref()) {
            own.finder.recall(&others.finder.recollection());
        }
    }
}
