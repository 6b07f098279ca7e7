//! What `scripts/fuzz` feeds. Each target may refuse its input, and must neither panic nor hang.

mod mutation;

use std::path::PathBuf;
use std::sync::LazyLock;

pub use mutation::mutate_json;
use rowmill_engine::table::{Format, read, snapshot, write};
use rowmill_engine::{Choices, Engine, Job, Workflow, functions, kinds, read_in_every_form};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub struct Target {
    pub run: fn(&[u8]),
    pub seeds: Vec<String>,
}

const REPLIES: [&str; 3] = [
    r#"{"topic": "billing.", "due": "2026-07-02", "parts": [1.50, {"topic": "Activities", "due": null}]}"#,
    "<think>Let me see.</think>\n```json\n{\"topic\": \"1-5\"}\n```",
    r#"{"answers": [{"id": "ID", "answer": {"topic": "Billing"}}, {"id": "2", "answer": "cut sh"#,
];

impl Target {
    pub fn named(name: &str) -> Target {
        let examples =
            || kinds().into_iter().flat_map(|kind| kind.about.examples.iter().map(move |it| (kind.about.kind, it)));
        match name {
            "workflow" => Target {
                run: |input| DESK.open(input),
                seeds: examples()
                    .map(|(kind, it)| after_a_file(kind, serde_json::from_str(it.config).unwrap()))
                    .collect(),
            },
            "fields" => Target {
                run: |input| {
                    DESK.quote(after_a_file("ai.extract", json!({ "fields": String::from_utf8_lossy(input) })))
                },
                seeds: vec!["total* | number | With tax\ndue | date".to_owned()],
            },
            "formula" => Target {
                run: |input| {
                    DESK.quote(after_a_file("table.columns", json!({ "set": { "x": String::from_utf8_lossy(input) } })))
                },
                seeds: functions()
                    .map(|function| format!("{} if row.price > 1 else row.day", function.example))
                    .collect(),
            },
            "reply" => Target {
                run: |input| read_in_every_form(&String::from_utf8_lossy(input)),
                seeds: REPLIES.map(str::to_owned).into(),
            },
            "table" => Target { run: table, seeds: examples().map(|(_, it)| it.input.to_owned()).collect() },
            _ => panic!("FUZZ_TARGET must be workflow, fields, formula, reply or table"),
        }
    }
}

/// A workflow that gives the rows of `in.csv` to one node.
fn after_a_file(kind: &str, config: Value) -> String {
    let source = json!({ "id": "in", "kind": "file.read", "config": { "path": "in.csv" } });
    let save = json!({ "id": "save", "kind": "file.write", "config": { "path": "out.xlsx" } });
    let nodes = json!([source, { "id": "node", "kind": kind, "config": config }, save]);
    let edges = json!([{ "from": "in", "to": "node" }, { "from": "node", "to": "save" }]);
    json!({ "rowmill": 1, "name": "Fuzzed", "nodes": nodes, "edges": edges }).to_string()
}

/// Finding the encoding, separator, header, footer and types, and then saving what was found.
fn table(input: &[u8]) {
    for format in [Format::Csv, Format::Json] {
        let Ok(read::Loaded { table, .. }) = read::from_bytes(input, format, "in", &Default::default()) else {
            continue;
        };
        let saved = snapshot::decode(snapshot::encode(&table).map(|part| part.bytes().into())).unwrap();
        for (column, saved) in table.columns().iter().zip(saved.columns()) {
            column.doubt();
            for row in 0..table.len() {
                assert_eq!((column.cell(row), column.iso_date(row)), (saved.cell(row), saved.iso_date(row)));
            }
        }
        let mut json = Vec::new();
        write::to_writer(&table, Format::Json, None, &mut json).unwrap();
        assert_eq!(serde_json::from_slice::<Vec<&serde_json::value::RawValue>>(&json).unwrap().len(), table.len());
    }
}

/// A library, and a folder whose workflow is not trusted, so that no input reaches beyond that folder.
struct Desk {
    engine: Engine,
    runtime: Runtime,
    file: PathBuf,
    _root: TempDir,
}

static DESK: LazyLock<Desk> = LazyLock::new(|| {
    let root = TempDir::new().unwrap();
    let folder = root.path().join("work");
    std::fs::create_dir(&folder).unwrap();
    let rows = "id,text,price,day,tags\n007,Écrit à la main,1.50,2026-03-29,a;b\n2,,NA,,\n3,x,-9e18,9999-12-31,c\n";
    std::fs::write(folder.join("in.csv"), rows).unwrap();
    let engine = Engine::open(&root.path().join("home")).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    // A quote sends nothing, so no server is needed.
    let provider = json!({ "name": "local", "kind": "ollama", "baseUrl": "http://127.0.0.1:9", "model": "small", "key": { "type": "none" } });
    runtime.block_on(engine.save_provider(serde_json::from_value(provider).unwrap(), None)).unwrap();
    Desk { engine, runtime, file: folder.join("flow.json"), _root: root }
});

impl Desk {
    fn open(&self, input: &[u8]) {
        self.quote(input);
        let Ok(workflow) = Workflow::read(&self.file) else { return };
        let text = workflow.to_json();
        std::fs::write(&self.file, &text).unwrap();
        assert_eq!(Workflow::read(&self.file).unwrap().to_json(), text);
        if let Ok(id) = self.engine.import(&self.file) {
            self.engine.review(id, &Choices::default()).ok();
            self.engine.discard_import(id).unwrap();
        }
    }

    fn quote(&self, workflow: impl AsRef<[u8]>) {
        std::fs::write(&self.file, workflow).unwrap();
        let (request, inputs, outputs, variables, cap, fresh, trust) = Default::default();
        let target = rowmill_engine::Target::File(self.file.clone());
        let job = Job { target, request, inputs, outputs, variables, cap, fresh, trust };
        self.runtime.block_on(self.engine.quote(job)).ok();
    }
}
