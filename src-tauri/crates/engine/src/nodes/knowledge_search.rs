use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::{Cell, Cells, ColumnType, Field, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::background::blocking;
use crate::check::Scope;
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::knowledge::{Finder, MOST_PASSAGES, USUAL_PASSAGES, quoted, sources};
use crate::run::{Context, Halt, Mode, RowResults};
use crate::template::{RenderError, Template};
use crate::workflow::{MAIN, NodeId};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KnowledgeSearch {
    /// The knowledge base to search. A test or a run first brings it up to date.
    #[schemars(title = "Knowledge", extend("x-widget" = "knowledge"))]
    knowledge: String,
    /// A question or some words, such as {{ row.question }}.
    #[schemars(title = "Search for", extend("x-widget" = "template"))]
    query: String,
    /// How many each row gets, the best first.
    #[schemars(title = "Passages", range(min = 1, max = MOST_PASSAGES), extend("default" = USUAL_PASSAGES))]
    passages: Option<usize>,
}

struct Search {
    finder: Arc<Finder>,
    query: Template,
}

impl Kind for KnowledgeSearch {
    const ABOUT: About = About {
        kind: "knowledge.search",
        title: "Search knowledge",
        description: "Finds each row's passages in a knowledge base, by keyword and meaning, with their sources. It costs nothing.",
        category: Category::Tool,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples: &[Example::plain(
            "The best passage, though it shares no word with the question",
            r#"{ "knowledge": "Handbook", "query": "{{ row.question }}", "passages": 1 }"#,
            "question\nCan I bring my dog?\n",
            "question,passages,sources\nCan I bring my dog?,\"[office.md › Pets]\nAnimals must stay at home.\",office.md › Pets\n",
        )],
    };
    const CAN_ONLY_READ: bool = true;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.hide_labels();
        scope.offer_names(true);
        scope.reads_the_world();
        scope.summarise(&self.knowledge);
        let finder = scope.knowledge_base("knowledge", &self.knowledge, self.passages.unwrap_or(USUAL_PASSAGES));
        scope.predict(&results_for(scope.input()?, scope.node()).table());
        let query = scope.required_template("query", &self.query, "Say what to search for.");
        Some(Arc::new(Search { finder: finder?, query: query? }))
    }
}

fn results_for(rows: Table, node: &NodeId) -> RowResults {
    let fields = [("passages", ColumnType::Text), ("sources", ColumnType::Json)];
    RowResults::new(rows, node, "", &fields.map(|(name, kind)| Field { name: name.to_owned(), kind }))
}

/// A row that is due, and its query. None where that waits for an earlier answer.
type Asked = (usize, Option<String>);

#[async_trait]
impl Step for Search {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let (step, context) = (self.clone(), cx.clone());
        let (results, asked) = blocking(move || step.queries(&context, &inputs)).await?;
        cx.find_lasting_passages(&self.finder, asked.iter().filter_map(|(_, query)| query.clone()).collect()).await?;
        Ok(blocking(move || {
            asked.into_iter().for_each(|asked| self.fill(&results, asked, &cx));
            main_output(results.table())
        })
        .await)
    }
}

impl Search {
    fn queries(&self, cx: &Context, inputs: &Inputs) -> Result<(RowResults, Vec<Asked>), Halt> {
        let (table, reach) = (inputs.main(), cx.reach());
        let (results, bindings) = (results_for(table.clone(), cx.node()), cx.moment().bindings(table.clone(), inputs));
        let mut asked = Vec::new();
        for row in
            (0..table.len()).filter(|&row| table.statuses()[row].is_usable() && reach.covers(row, table.ids()[row]))
        {
            cx.control().check()?;
            match (self.query.render(&bindings, Some(row)), bindings.has_guessed()) {
                (Err(error @ RenderError::TooMuchWork), _) => return Err(error.into()),
                (_, true) => asked.push((row, None)),
                (Ok(query), _) => asked.push((row, Some(query))),
                (Err(error), _) => results.fail([row], &format!("The query cannot be made: {error}.")),
            }
        }
        Ok((results, asked))
    }

    fn fill(&self, results: &RowResults, (row, query): Asked, cx: &Context) {
        let push = |cells: [Cell; 2], columns: &mut [Cells]| {
            columns.iter_mut().zip(cells).for_each(|(to, cell)| to.push(cell))
        };
        match query.and_then(|query| self.finder.known(&query)) {
            Some(found) if found.is_empty() => results.answer([row], |columns| push([Cell::Null; 2], columns)),
            Some(found) => {
                let (passages, sources) = (quoted(&found), serde_json::json!(sources(&found)).to_string());
                results.answer([row], |columns| push([Cell::Text(&passages), Cell::Json(&sources)], columns));
            }
            None if cx.mode() == Mode::Preview => results.expect(row),
            None => {
                // A quote has to count the passages in the prompts that follow, and no two may pass for the same.
                let stand_in = format!("{row}{}", "    ".repeat(*self.finder.likely_tokens().end() as usize));
                results.answer([row], |columns| push([Cell::Text(&stand_in), Cell::Missing], columns));
                results.expect(row);
            }
        }
    }
}
