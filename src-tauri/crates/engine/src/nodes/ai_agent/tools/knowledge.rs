use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexMap;
use serde_json::Value;

use super::argument;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::schemas::{object, one_of, text};
use crate::check::Scope;
use crate::knowledge::{Finder, USUAL_PASSAGES, quoted};

pub fn search_knowledge(scope: &mut Scope, bases: &[String]) -> Option<Offer> {
    let finder = |name: &String| Some((name.clone(), scope.knowledge_base("", name, USUAL_PASSAGES)?));
    let finders = bases.iter().map(finder).collect::<Option<_>>()?;
    let arguments =
        object([("base", one_of(bases.iter().map(String::as_str))), ("query", text("A question, or some words."))]);
    let description = "Gives the passages of the user's documents that best fit a query, each beneath its source.";
    Some(Offer::reading("search_knowledge", description, arguments, SearchKnowledge(finders)))
}

struct SearchKnowledge(IndexMap<String, Arc<Finder>>);

#[async_trait]
impl Tool for SearchKnowledge {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let finder = &self.0[argument(&arguments, "base")];
        let found = visit.cx.search_knowledge(finder, argument(&arguments, "query")).await?;
        Ok(Done::found(
            found.filter(|found| !found.is_empty()).map_or("Nothing was found.".to_owned(), |found| quoted(&found)),
        ))
    }
}
