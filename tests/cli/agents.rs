//! The Agent and its tools, used as they are meant to be.

use scripted_provider::{Call, Response, Site};
use serde_json::{Value, json};

use crate::desk::*;
use crate::knowledge::with_base;

pub type Calls = Vec<(&'static str, Value)>;

impl Desk {
    /// From `in.csv` through an agent to `out.json`. Its fallback, `stuck`, leads to `stuck.csv`.
    pub fn agent(&self, mut settings: Value) {
        settings["assignment"] = "Deal with it.".into();
        settings["responses"] = json!([{ "id": "done" }, { "id": "stuck" }]);
        settings["fallbackResponse"] = "stuck".into();
        let stuck = ("stuck", "file.write", json!({ "path": "stuck.csv" }));
        let nodes = [read("in.csv"), ai("agent", "ai.agent", settings), save("out.json"), stuck];
        self.workflow(&nodes, &["in>agent", "agent.done>save", "agent.stuck>stuck"]);
    }

    /// Has the model make these calls, a list at each step, and then answer.
    pub fn take_steps(&self, steps: Vec<Calls>) {
        self.script(move |call| stepping(call, &steps));
    }

    /// The calls about the first row in the latest run, each as its state and what the model was told.
    pub fn tool_calls(&self) -> Vec<(String, String)> {
        let latest: u32 = self.database().query_one("SELECT max(id) FROM runs", [], |row| row.get(0)).unwrap();
        let trace = self.rowmill(&format!("runs {latest} --steps 1 --json")).exits(0).json();
        let calls = trace[0]["steps"].as_array().unwrap().iter().flat_map(|step| step["calls"].as_array().unwrap());
        calls.map(|call| ["state", "result"].map(|name| call[name].as_str().unwrap().to_owned()).into()).collect()
    }

    pub fn states(&self) -> Vec<String> {
        self.tool_calls().into_iter().map(|(state, _)| state).collect()
    }
}

pub fn stepping(call: &Call, steps: &[Calls]) -> Response {
    steps.get(call.steps_taken()).map_or_else(|| call.finish("All done.", "done"), |calls| call.use_tools(calls))
}

pub fn javascript(code: impl Into<String>) -> (&'static str, Value) {
    ("run_javascript", json!({ "code": code.into() }))
}

/// One row, and an agent with these grants that makes these calls in its first step.
pub fn granted(grants: Value, calls: Calls) -> Desk {
    let desk = Desk::new();
    desk.tickets(1);
    desk.agent(json!({ "grants": grants }));
    desk.take_steps(vec![calls]);
    desk
}

#[test]
fn an_agent_with_no_grants_has_no_tools_and_takes_one_step() {
    let desk = granted(json!({}), vec![]);
    desk.take_steps(vec![]);
    desk.run("").exits(0);
    assert_eq!(
        desk.only_row(),
        json!({ "id": "0", "text": "ticket 0", "answer": "All done.", "response": "done", "failure": "" })
    );
    let calls = desk.provider.calls();
    assert!(calls.len() == 1 && !calls[0].body.to_string().contains("calls"));
}

#[test]
fn the_trace_has_each_prompt_as_it_was_received_each_call_and_the_cost() {
    let desk = granted(
        json!({ "javascript": true, "functions": ["shout"] }),
        vec![javascript("return functions.shout(row.text)")],
    );
    desk.write("shout.js", "(text) => text.toUpperCase()");
    desk.rowmill("function add shout shout.js").exits(0);
    desk.run("").exits(2).says(&["runs your function shout", "--trust"]);
    let report = desk.run("--trust").exits(0).json();
    let trace = &desk.rowmill("runs 1 --steps --json").exits(0).json()[0];
    for (step, call) in trace["steps"].as_array().unwrap().iter().zip(desk.provider.calls()) {
        assert_eq!(step["prompt"], call.prompt());
    }
    assert_eq!(trace["expense"]["costUsd"], report["costUsd"]);
    let printed = desk.rowmill("runs 1 --steps 1").exits(0).stdout;
    for line in ["agent, row 1: 2 steps", "→ run_javascript", "done: \"TICKET 0\"", "It answered, and picked done."] {
        assert!(printed.contains(line), "{printed}");
    }
    desk.rowmill("runs 1 --steps 2").exits(2);
}

#[test]
fn a_page_is_read_as_text_between_data_markers_and_afresh_in_each_run() {
    let site = Site::start(|visit| {
        let page = if visit.number < 2 { "<p>Open <b>late</b></p>" } else { "<p>Closed</p>" };
        Response::raw(200, page).header("content-type", "text/html")
    });
    let desk = granted(json!({ "pages": [site.host] }), vec![("read_page", json!({ "url": site.url }))]);
    let calls = [(); 3].map(|()| desk.run("--trust").exits(0).json()["calls"].clone());
    assert_eq!((json!(calls), site.count()), (json!([2, 0, 1]), 3));
    let told = desk.provider.calls()[1].prompt().rsplit_once("read_page gave:\n").unwrap().1.to_owned();
    assert!(told.starts_with("<data-") && told.contains("Open late") && !told.contains("<p>"), "{told}");
}

#[test]
fn a_web_search_is_shown_only_the_query() {
    let desk = Desk::bare();
    let provider = format!(
        "provider add mock --kind openrouter --model small --base-url {} --key-env TEST_KEY --price 1,2",
        desk.provider.url()
    );
    desk.rowmill(&provider).exits(0);
    desk.tickets(1);
    desk.agent(json!({ "grants": { "webSearch": true } }));
    desk.script(|call| match call.prompt().starts_with("Subject") {
        true => call.say("It opened in 1990."),
        false => stepping(call, &[vec![("search_web", json!({ "query": "Acme's age" }))]]),
    });
    assert_eq!(desk.run("--trust").exits(0).json()["calls"], 3);
    assert!(desk.tool_calls()[0].1.contains("It opened in 1990."));
    let search = desk.provider.calls()[1].body.to_string();
    assert!(search.contains("Acme's age") && !search.contains("ticket 0") && !search.contains("Deal with it"));
}

#[test]
fn variables_that_it_sets_reach_later_nodes_and_the_others_stay_as_they_were() {
    let desk = Desk::new();
    desk.tickets(1);
    let agent = json!({ "assignment": "Pick a tone.", "grants": { "variables": ["tone", "sign"] } });
    let copy = ("copy", "table.columns", json!({ "set": { "both": "variables.tone ~ variables.sign" } }));
    desk.workflow(
        &[read("in.csv"), ai("agent", "ai.agent", agent), copy, save("out.json")],
        &["in>agent", "agent>copy", "copy>save"],
    );
    desk.take_steps(vec![vec![("set_variable", json!({ "name": "tone", "value": "warm" }))]]);
    desk.run("--var tone=cold --var sign=!").exits(0);
    assert_eq!(desk.only_row()["both"], "warm!");
    assert_eq!(desk.tool_calls()[0].1, "Done. It was \"cold\".");
}

#[test]
fn it_reads_the_librarys_workflows_and_runs_and_none_of_their_rows() {
    let desk = Desk::new();
    desk.workflow(&[("typed", "table.inline", json!({ "rows": [{ "name": "Grace" }] }))], &[]);
    desk.rowmill("import flow.json --trust").exits(0);
    desk.rowmill("run Flow").exits(0);
    desk.tickets(1);
    desk.agent(json!({ "grants": { "library": true } }));
    desk.take_steps(vec![vec![("read_workflows", json!({})), ("read_workflows", json!({ "workflow": "Flow" }))]]);
    desk.run("").exits(2).says(&["reads your workflows"]);
    desk.run("--trust").exits(0);
    let [(_, listed), (_, one)] = &desk.tool_calls()[..] else { panic!("it made two calls") };
    assert!(
        listed.contains("Flow") && one.contains("table.inline") && one.contains("\"done\"") && !one.contains("Grace"),
        "{one}"
    );
}

#[test]
fn a_workflow_that_it_runs_gets_its_own_row_and_its_failure_goes_back_to_the_agent() {
    let desk = Desk::new();
    desk.texts(["good", "bad"]);
    let code = "if (row.text === 'bad') throw 'No use'; return `${row.request} ${row.text}`;";
    desk.workflow(&[read("in.csv"), ("js", "code.js", json!({ "code": code }))], &["in>js"]);
    desk.write("helper.json", desk.read("flow.json"));
    desk.agent(json!({ "grants": { "workflows": ["helper.json"] } }));
    desk.take_steps(vec![vec![("run_flow", json!({ "request": "Polish" }))]]);
    desk.run("--trust").exits(0);
    let traces = desk.rowmill("runs 1 --steps --json").json();
    let [good, bad] = [0, 1].map(|row| traces[row]["steps"][0]["calls"][0].clone());
    assert!(good["result"].as_str().unwrap().contains("Polish good"), "{good}");
    assert!(bad["state"] == "failed" && bad["result"].as_str().unwrap().contains("No use"), "{bad}");
}

#[test]
fn a_granted_tool_of_a_real_mcp_server_is_called_once_and_in_a_test_only_if_it_is_safe() {
    let desk = Desk::new();
    desk.add_filesystem().exits(0);
    desk.tickets(1);
    desk.write("policy.txt", "Refund within 30 days.");
    desk.agent(json!({ "grants": { "mcp": ["files/read_text_file", "files/write_file"] } }));
    let (policy, note) = (desk.path("policy.txt"), desk.path("note.txt"));
    desk.take_steps(vec![vec![
        ("files/read_text_file", json!({ "path": policy, "head": null })),
        ("files/write_file", json!({ "path": note, "content": "Refunded" })),
        ("files/move_file", json!({ "source": policy, "destination": desk.path("gone.txt") })),
    ]]);
    desk.run("--trust --test").exits(0);
    assert_eq!(desk.states(), ["listed", "listed", "refused"]);
    desk.rowmill("mcp safe files/read_text_file").exits(0);
    desk.run("--trust --test").exits(0);
    assert!(desk.states() == ["done", "listed", "refused"] && !note.exists());

    desk.run("--trust").exits(0);
    assert_eq!(desk.tool_calls()[0].1, "Refund within 30 days.");
    assert!(desk.read("note.txt") == "Refunded" && policy.exists());
    assert_eq!(desk.only_row()["actions"], json!(["call files/write_file"]));
}

#[test]
fn the_quote_covers_what_the_steps_cost() {
    let desk = granted(json!({ "javascript": true }), vec![javascript("return row.text")]);
    desk.tickets(20);
    let quote = desk.rowmill("quote flow.json --trust --json").exits(0).json();
    let cost = desk.run("--trust").exits(0).json()["costUsd"].as_f64();
    assert!(quote["lowUsd"].as_f64() <= cost && cost <= quote["highUsd"].as_f64(), "{quote} for {cost:?}");
}

#[test]
fn it_is_grounded_in_a_knowledge_base_like_any_ai_node_and_searches_only_one_that_is_ticked() {
    let desk = with_base();
    desk.texts(["Can I bring my dog?"]);
    desk.agent(json!({ "knowledge": "docs", "knowledgePassages": 1, "grants": { "knowledge": ["docs"] } }));
    let search = |base| ("search_knowledge", json!({ "base": base, "query": "When are wages paid?" }));
    desk.take_steps(vec![vec![search("docs"), search("payroll")]]);
    desk.run("--trust").exits(0);
    assert!(desk.states() == ["done", "refused"] && desk.tool_calls()[0].1.contains("Salaries arrive on the 25th."));
    assert!(desk.provider.calls().iter().all(|call| call.prompt().contains("Animals must stay at home.")));
    assert_eq!(desk.only_row()["sources"], json!(["office.md › Pets"]));
}
