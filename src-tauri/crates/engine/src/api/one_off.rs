//! One question to a model from a step that is on no canvas. It is booked as a test, and so capped and in the ledger.

use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::Table;

use super::Engine;
use super::job::Prepared;
use super::session::Session;
use crate::Result;
use crate::check::Restored;
use crate::kind::main_output;
use crate::run::{Control, Course, Focus, Frozen, Mode, RunReport};
use crate::store::WorkflowId;
use crate::workflow::{Edge, MAIN, Node, Workflow};

pub(super) struct OneOff<'a> {
    /// It asks once about the whole of `input`.
    pub asker: Node,
    pub input: Table,
    /// The column that its answer is in.
    pub field: &'a str,
    /// Of the workflow that it is asked for.
    pub frozen: &'a Frozen,
    pub course: Course,
    pub workflow: Option<WorkflowId>,
    pub control: Control,
}

impl Engine {
    /// The answer or why there is none, and what it took.
    pub(super) async fn ask_once(&self, question: OneOff<'_>) -> Result<(Result<String, String>, RunReport)> {
        let OneOff { asker, input, field, frozen, course, workflow, control } = question;
        let source = Node::bare("sample", "table.inline", Default::default());
        let (id, edges) = (asker.id.clone(), vec![Edge { from: source.id.to_string(), to: asker.id.to_string() }]);
        let given = Restored { outputs: main_output(input), fingerprint: Default::default() };
        let restored = HashMap::from([(source.id.clone(), given)]);
        let mut frozen = Frozen {
            workflow: Workflow { nodes: vec![source, asker], edges, ..frozen.workflow.clone() },
            identity: format!("{}/{id}", frozen.identity),
            run_on: None,
            ..frozen.clone()
        };
        let session = Arc::new(Session::default());
        let checked = self.check_frozen(&mut frozen, &session.sources, &restored);
        let focus = Some(Focus { node: id.clone(), rows: Vec::new(), fresh: false, pinned: false });
        let course = Course { mode: Mode::Test, run_on: None, memo: None, focus, ..course };
        let (_, slot) = session.begin_run()?;
        let run = self.launch(Prepared { frozen, checked, course }, workflow, (control, slot)).await?;
        let report = run.finish(drop).await?;

        let table = session.board.table(&id, MAIN);
        let failure =
            table.as_ref().and_then(|table| Some(table.statuses().iter().next()?.failure()?.reason.to_string()));
        let answered = table.filter(|table| table.counts().ok() == 1);
        let answer = answered.and_then(|table| Some(table.field(id.as_str(), field)?.cell(0).text().to_owned()));
        let halt = || report.nodes.get(&id)?.error.clone();
        Ok((answer.ok_or_else(|| failure.or_else(halt).or(report.message.clone()).unwrap_or_default()), report))
    }
}
