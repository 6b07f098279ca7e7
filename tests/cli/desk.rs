//! A user's folder, library and provider, all fresh for one test.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use scripted_provider::{Call, Provider, Response};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::watch;

pub const KEY: &str = "sk-test-4f9a7c1e0b2d8e65";
pub type Row = HashMap<String, String>;

pub struct Desk {
    root: TempDir,
    pub provider: Provider,
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Outcome {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &[&str]) -> Outcome {
        words.iter().for_each(|word| assert!(self.stderr.contains(word), "{word:?} is not in: {}", self.stderr));
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    pub fn run_id(&self) -> String {
        self.json()["run"].as_str().unwrap().to_owned()
    }
}

impl Desk {
    /// With no provider added.
    pub fn bare() -> Desk {
        let desk = Desk { root: TempDir::new().unwrap(), provider: Provider::start(Call::echo) };
        std::fs::create_dir(desk.path("")).unwrap();
        desk
    }

    /// With the provider `mock`, at $1 in and $2 out per million tokens, which echoes each prompt.
    pub fn new() -> Desk {
        Desk::with_concurrency(8)
    }

    pub fn with_concurrency(concurrency: usize) -> Desk {
        let desk = Desk::bare();
        desk.add_provider(
            "mock",
            desk.provider.url(),
            &format!("--key-env TEST_KEY --price 1,2 --concurrency {concurrency}"),
        )
        .exits(0);
        desk
    }

    pub fn add_provider(&self, name: &str, url: &str, options: &str) -> Outcome {
        self.rowmill(&format!("provider add {name} --kind openai-compatible --model small --base-url {url} {options}"))
    }

    pub fn script(&self, script: impl Fn(&Call) -> Response + Send + Sync + 'static) {
        self.provider.set_script(script);
    }

    /// A path in the workflow's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap().trim_start_matches('\u{feff}').to_owned()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        rows_of(&self.read(name))
    }

    pub fn json_rows(&self, name: &str) -> Vec<Value> {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn column(&self, name: &str, column: &str) -> Vec<String> {
        self.rows(name).into_iter().map(|row| row[column].clone()).collect()
    }

    /// Writes `in.csv`, whose `text` column holds these.
    pub fn texts(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut writer = csv::Writer::from_path(self.path("in.csv")).unwrap();
        writer.write_record(["id", "text"]).unwrap();
        for (id, text) in texts.into_iter().enumerate() {
            writer.write_record([&id.to_string(), text.as_ref()]).unwrap();
        }
    }

    /// Writes `in.csv` with the texts `ticket 0`, `ticket 1`…
    pub fn tickets(&self, count: usize) {
        self.texts((0..count).map(|number| format!("ticket {number}")));
    }

    /// Writes `flow.json`. A wire is written as `from>to`.
    pub fn workflow(&self, nodes: &[(&str, &str, Value)], wires: &[&str]) {
        let nodes: Vec<_> =
            nodes.iter().map(|(id, kind, config)| json!({ "id": id, "kind": kind, "config": config })).collect();
        let edges: Vec<_> = wires
            .iter()
            .filter_map(|wire| wire.split_once('>'))
            .map(|(from, to)| json!({ "from": from, "to": to }))
            .collect();
        self.write("flow.json", json!({ "rowmill": 1, "name": "Flow", "nodes": nodes, "edges": edges }).to_string());
    }

    /// Writes a workflow from `in.csv` through one prompt, with these settings, to `out.csv`.
    pub fn flow(&self, settings: Value) {
        self.workflow(&[read("in.csv"), prompt("ask", settings), save("out.csv")], &["in>ask", "ask>save"]);
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env_clear()
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.env("ROWMILL_HOME", self.home()).env("TEST_KEY", KEY).env("PATH", std::env::var_os("PATH").unwrap());
        // What the download of the built-in model needs, where a computer sets it.
        command.envs(
            std::env::vars().filter(|(name, _)| {
                name.starts_with("SSL_CERT_") || name.starts_with("HF_") || name.ends_with("_PROXY")
            }),
        );
        // No test may reach the keychain of whoever runs it.
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("no-bus").display()));
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(ROWMILL).args(arguments.split_whitespace()).spawn().unwrap()
    }

    pub fn rowmill(&self, arguments: &str) -> Outcome {
        self.spawn(arguments).wait_with_output().unwrap().into()
    }

    /// Runs `flow.json`, and prints the report as JSON.
    pub fn run(&self, options: &str) -> Outcome {
        self.rowmill(&format!("run flow.json --json {options}"))
    }

    /// Starts `flow.json`, and waits until its first 8 calls are held at the gate that is returned.
    pub fn held_run(&self) -> (Child, watch::Sender<bool>) {
        let (open, gate) = watch::channel(false);
        self.script(move |call| call.echo().when_open(&gate));
        let run = self.spawn("run flow.json --json");
        wait_until(|| self.provider.count() == 8);
        (run, open)
    }

    /// Presses Ctrl+C, and waits until the command has said that it heard.
    pub fn interrupt(&self, run: &mut Child) {
        assert!(self.command("bash").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap().success());
        let (stderr, mut byte) = (run.stderr.as_mut().unwrap(), [0]);
        while byte != *b"\n" {
            stderr.read_exact(&mut byte).unwrap();
        }
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.home().join("rowmill.db")).unwrap()
    }

    /// Looks in the library and in the workflow's folder.
    #[track_caller]
    pub fn assert_no_file_holds(&self, text: &str) {
        for path in files_under(self.root.path()).into_iter().filter(|path| path.is_file()) {
            assert!(!String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(text), "{}", path.display());
        }
    }
}

pub const ROWMILL: &str = env!("CARGO_BIN_EXE_rowmill");

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

pub fn rows_of(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap()
}

pub fn read(path: &str) -> (&'static str, &'static str, Value) {
    ("in", "file.read", json!({ "path": path }))
}

pub fn save(path: &str) -> (&'static str, &'static str, Value) {
    ("save", "file.write", json!({ "path": path }))
}

/// An AI node that runs on every row, unless `settings` say otherwise.
pub fn ai<'a>(id: &'a str, kind: &'a str, mut settings: Value) -> (&'a str, &'a str, Value) {
    settings.as_object_mut().unwrap().entry("runOn").or_insert("all".into());
    (id, kind, settings)
}

/// A prompt node that asks about each row's text, unless `settings` say otherwise.
pub fn prompt(id: &str, mut settings: Value) -> (&str, &str, Value) {
    settings.as_object_mut().unwrap().entry("prompt").or_insert("{{ row.text }}".into());
    ai(id, "ai.prompt", settings)
}

pub fn summary_schema() -> Value {
    json!({ "type": "object", "properties": { "summary": { "type": "string" } }, "required": ["summary"] })
}

/// A path in the folder of public material beside the project, if that is there.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared").join(path);
    if !path.exists() {
        eprintln!("skipped: {} is absent", path.display());
    }
    path.canonicalize().ok()
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never came about");
        std::thread::sleep(Duration::from_millis(2));
    }
}
