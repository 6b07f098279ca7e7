//! An open workflow in a fresh library, with a provider that echoes each prompt.

use std::path::PathBuf;

use rowmill_engine::*;
use scripted_provider::Call;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Editor {
    root: TempDir,
    pub engine: Engine,
    pub provider: scripted_provider::Provider,
    pub id: WorkflowId,
}

impl Editor {
    /// `in.csv`, with this many tickets, wired to a prompt, `ask`, with these settings.
    pub async fn new(tickets: usize, settings: Value) -> Editor {
        let root = TempDir::new().unwrap();
        let (engine, provider) =
            (Engine::open(&root.path().join("home")).unwrap(), scripted_provider::Provider::start(Call::echo));
        let mock = json!({
            "name": "mock", "kind": "openai-compatible", "baseUrl": provider.url(), "model": "small",
            "key": { "type": "none" }, "price": { "input": 1, "output": 2 }, "concurrency": 4,
        });
        engine.save_provider(serde_json::from_value(mock).unwrap(), None).await.unwrap();
        let empty = serde_json::from_value(json!({ "rowmill": 1, "name": "Tickets", "nodes": [] })).unwrap();
        let editor = Editor { id: engine.create_workflow(&empty).unwrap(), root, engine, provider };
        editor.write_tickets(tickets);
        editor.add("in", "file.read", json!({ "path": editor.path("in.csv") }), None);
        editor.add("ask", "ai.prompt", json!({ "prompt": "About {{ row.text }}", "runOn": "all" }), Some("in"));
        editor.set("ask", settings);
        editor
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(name)
    }

    /// As after quitting and starting again.
    pub fn reopen(&mut self) {
        self.engine = Engine::open(&self.path("home")).unwrap();
    }

    /// Writes `flow.json`.
    pub async fn export(&self) -> PathBuf {
        self.engine.export(self.id, vec![]).await.unwrap().write(&self.path("flow.json")).unwrap();
        self.path("flow.json")
    }

    /// For what no user can do, such as turning the clock back.
    pub fn sql(&self, statement: &str) {
        rusqlite::Connection::open(self.path("home/rowmill.db")).unwrap().execute_batch(statement).unwrap();
    }

    pub fn count(&self, table: &str) -> usize {
        self.number(&format!("SELECT count(*) FROM {table}"))
    }

    pub fn number(&self, query: &str) -> usize {
        let db = rusqlite::Connection::open(self.path("home/rowmill.db")).unwrap();
        db.query_one(query, [], |row| row.get(0)).unwrap()
    }

    pub fn write_tickets(&self, count: usize) {
        let rows: String = (0..count).map(|number| format!("{number},ticket {number}\n")).collect();
        std::fs::write(self.path("in.csv"), format!("id,text\n{rows}")).unwrap();
    }

    pub fn edit(&self, change: impl FnOnce(&mut Workflow)) {
        let mut workflow = self.engine.open_workflow(self.id).unwrap();
        change(&mut workflow);
        self.engine.save_workflow(self.id, &workflow).unwrap();
    }

    pub fn add(&self, id: &str, kind: &str, config: Value, after: Option<&str>) {
        self.edit(|workflow| {
            workflow.nodes.push(serde_json::from_value(json!({ "id": id, "kind": kind, "config": config })).unwrap());
            workflow.edges.extend(after.map(|from| serde_json::from_value(json!({ "from": from, "to": id })).unwrap()));
        });
    }

    pub fn set(&self, id: &str, settings: Value) {
        self.edit(|workflow| {
            let node = workflow.nodes.iter_mut().find(|node| node.id.as_str() == id).unwrap();
            node.config.extend(settings.as_object().unwrap().clone());
        });
    }

    pub async fn preview(&self) -> Preview {
        self.engine.preview(self.id).await.unwrap().unwrap()
    }

    pub async fn state(&self, node: &str) -> (NodeState, Option<String>) {
        let node = self.preview().await.nodes.swap_remove(&NodeId::from(node)).unwrap();
        (node.state, node.reason)
    }

    pub async fn run(&self) -> RunReport {
        self.run_job(Job::of_saved(self.id)).await
    }

    pub async fn run_with(&self, request: RunRequest) -> RunReport {
        self.run_job(Job { request, ..Job::of_saved(self.id) }).await
    }

    pub async fn run_job(&self, job: Job) -> RunReport {
        self.engine.start(job).await.unwrap().finish(drop).await.unwrap()
    }

    /// A test of `node` on the source rows at these positions.
    pub async fn focus(&self, node: &str, rows: &[usize], fresh: bool) -> Job {
        self.preview().await;
        let source = self.engine.table(&self.at("in")).unwrap().unwrap();
        let focus = Focus {
            node: node.into(),
            rows: rows.iter().map(|&row| source.ids()[row]).collect(),
            fresh,
            pinned: false,
        };
        Job { request: RunRequest { focus: Some(focus), ..RunRequest::default() }, ..Job::of_saved(self.id) }
    }

    pub fn at(&self, node: &str) -> TableRef {
        TableRef { workflow: Some(self.id), node: node.into(), port: "main".to_owned(), run: None, pinned: false }
    }

    pub fn window(&self, at: &TableRef) -> RowWindow {
        self.engine.read_rows(at, &RowQuery { limit: 100, ..RowQuery::default() }).unwrap().unwrap()
    }

    pub fn cells(&self, at: &TableRef, column: &str) -> Vec<String> {
        let query = RowQuery { limit: usize::MAX, ..RowQuery::default() };
        self.engine.read_cells(at, &query, &[column.to_owned()]).unwrap().concat()
    }

    /// Each row's last cell, or its status where that cell is no answer.
    pub fn answers(&self, at: &TableRef) -> Vec<String> {
        let answer = |mut row: RowView| match row.cells.pop() {
            Some(CellView::Text(text)) => text,
            _ => row.status.to_owned(),
        };
        self.window(at).rows.into_iter().map(answer).collect()
    }
}
