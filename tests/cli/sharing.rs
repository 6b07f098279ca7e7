//! Export and import.

use serde_json::{Value, json};

use crate::desk::*;
use crate::web::plain_site;

fn node(id: &str, kind: &str, config: Value) -> Value {
    json!({ "id": id, "kind": kind, "config": config })
}

fn chain(name: &str, nodes: Vec<Value>) -> Value {
    let edges: Vec<_> = nodes.windows(2).map(|pair| json!({ "from": pair[0]["id"], "to": pair[1]["id"] })).collect();
    json!({ "rowmill": 1, "name": name, "nodes": nodes, "edges": edges })
}

/// A workflow that calls another, which uses a preset and a function that calls a second.
fn with_parts(instructions: &str, mark: &str) -> String {
    let inner = chain(
        "Inner",
        vec![
            node("sample", "file.read", json!({ "path": "sample.csv" })),
            node("ask", "ai.prompt", json!({ "prompt": "{{ row.text }}", "agentId": "user/terse", "runOn": "all" })),
            node(
                "loud",
                "code.js",
                json!({ "code": "return { loud: functions.shout(row.result) }", "columns": ["loud"] }),
            ),
        ],
    );
    let mut flow = chain(
        "Flow",
        vec![
            node("in", "file.read", json!({ "path": "in.csv" })),
            node("sub", "flow.call", json!({ "workflow": "Inner" })),
            node("save", "file.write", json!({ "path": "out.csv" })),
        ],
    );
    flow["uses"] = json!({
        "presets": [{ "id": "user/terse", "name": "Terse", "modelId": "mock/large", "instructions": instructions }],
        "functions": [
            { "name": "shout", "code": "(text) => functions.mark(text.toUpperCase())" },
            { "name": "mark", "code": format!("(text) => text + '{mark}'") },
            { "name": "unused", "code": "() => 1" },
        ],
        "workflows": [inner],
    });
    flow.to_string()
}

fn desk_with(flow: &str) -> Desk {
    let desk = Desk::new();
    desk.tickets(2);
    desk.write("flow.json", flow);
    desk
}

fn sent(desk: &Desk) -> Vec<Value> {
    let mut bodies: Vec<_> = desk.provider.calls().into_iter().map(|call| call.body.clone()).collect();
    bodies.sort_by_key(Value::to_string);
    bodies
}

#[test]
fn an_export_gives_the_same_results_as_a_file_and_imported_into_an_empty_library() {
    let author = desk_with(&with_parts("Be terse.", "!"));
    author.rowmill("import flow.json --trust").exits(0);
    author.rowmill("run Flow").exits(0);
    assert_eq!(author.column("out.csv", "loud"), ["TICKET 0!", "TICKET 1!"]);
    let export = author.rowmill("export Flow").exits(0).stdout;
    for private in [author.path("").to_str().unwrap(), "127.0.0.1", "unused"] {
        assert!(!export.contains(private), "{private} is in {export}");
    }

    for commands in [&["run flow.json"][..], &["import flow.json --trust", "run Flow"]] {
        let reader = desk_with(&export);
        commands.iter().for_each(|command| drop(reader.rowmill(command).exits(0)));
        assert_eq!((reader.read("out.csv"), sent(&reader)), (author.read("out.csv"), sent(&author)));
        if commands.len() > 1 {
            reader.rowmill("export Flow --output again.json").exits(0);
            assert_eq!(reader.read("again.json"), export);
        }
    }
}

#[test]
fn an_import_replaces_nothing_of_the_users_and_reuses_what_is_identical() {
    let desk = desk_with(&with_parts("Be terse.", "!"));
    desk.rowmill("import flow.json --trust").exits(0);
    assert_eq!(desk.rowmill("import flow.json --trust --json").json()["parts"], json!(["Workflow “Inner 2”"]));

    desk.write("flow.json", with_parts("Be brief.", "?"));
    let report = desk.rowmill("import flow.json --trust --json").json();
    assert_eq!(report["name"], "Flow 3");
    assert_eq!(
        report["parts"],
        json!(["Workflow “Inner 3”", "Preset “Terse 2”", "Function shout_2", "Function mark_2"])
    );
    for (name, loud, system) in [("Flow", "TICKET 0!", "Be terse."), ("Flow 3", "TICKET 0?", "Be brief.")] {
        Outcome::from(desk.command(ROWMILL).args(["run", name]).output().unwrap()).exits(0);
        assert_eq!(desk.column("out.csv", "loud")[0], loud);
        assert_eq!(desk.provider.calls().last().unwrap().system(), Some(system));
    }
}

#[test]
fn an_import_does_nothing_until_it_is_allowed_and_lists_what_a_run_of_its_file_would() {
    let (desk, site) = (Desk::new(), plain_site());
    desk.write("../private.csv", "text\nmine\n");
    desk.rowmill(&format!("secret add crm --host {} --env TEST_KEY", site.host)).exits(0);
    let post =
        json!({ "url": site.url, "method": "POST", "body": "{{ row }}", "headers": { "X": "{{ secrets.crm }}" } });
    desk.write(
        "inner.json",
        chain("Inner", vec![node("in", "table.inline", json!({ "rows": [] })), node("post", "http.request", post)])
            .to_string(),
    );
    let call = ("sub", "flow.call", json!({ "workflow": "inner.json" }));
    desk.workflow(
        &[read("../private.csv"), prompt("ask", json!({})), call, save("../out.csv")],
        &["in>ask", "ask>sub", "sub>save"],
    );

    let listed = ["private.csv", "out.csv", &site.host, "secret crm"];
    desk.run("").exits(2).says(&listed);
    let review = desk.rowmill("import flow.json").exits(0).stdout;
    assert!(
        listed.iter().chain(&["default model", "outside the folder"]).all(|item| review.contains(item)),
        "{review}"
    );
    for command in ["run", "check", "quote"] {
        desk.rowmill(&format!("{command} Flow")).exits(2).says(&listed).says(&["--trust"]);
    }
    desk.workflow(&[read("../private.csv"), ("sub", "flow.call", json!({ "workflow": "Flow" }))], &["in>sub"]);
    desk.run("--trust").exits(2).says(&["until you allow it"]);
    assert_eq!((desk.provider.count(), site.count(), desk.path("../out.csv").exists()), (0, 0, false));

    // What runs is what was reviewed.
    desk.write("inner.json", "changed since");
    desk.rowmill("run Flow --trust").exits(0);
    desk.rowmill("run Flow").exits(0);
    assert_eq!(
        (desk.provider.count(), site.count(), desk.column("../out.csv", "result")),
        (1, 2, vec!["mine".to_owned()])
    );
}

#[test]
fn an_import_takes_the_users_own_models_and_files_and_flags_what_those_lack() {
    let desk = Desk::new();
    desk.tickets(1);
    let search = prompt("search", json!({ "modelId": "theirs/big", "webSearch": ["text"] }));
    desk.workflow(&[read("theirs.csv"), search], &["in>search"]);
    let review = desk.rowmill("import flow.json").exits(0).stdout;
    for words in
        ["It is not there", "mock/small, in place of theirs/big", "mock/small has no web search, which “Search” uses"]
    {
        assert!(review.contains(words), "{review}");
    }

    desk.workflow(&[read("theirs.csv"), prompt("ask", json!({ "modelId": "theirs/big" }))], &["in>ask"]);
    desk.rowmill("import flow.json --trust --file thiers.csv=in.csv").exits(2).says(&["Did you mean"]);
    desk.rowmill("import flow.json --trust --model theirs/big=mok/large").exits(2).says(&["mock"]);
    desk.rowmill("import flow.json --trust --file theirs.csv=in.csv --model theirs/big=mock/large").exits(0);
    assert!(desk.rowmill("run Flow").exits(0).stdout.contains("ticket 0"));
    assert_eq!(desk.provider.calls()[0].model(), "large");
}

#[test]
fn keys_planted_anywhere_are_in_no_export_and_no_version() {
    let desk = Desk::new();
    let planted = |number: usize| match number % 3 {
        0 => format!("sk-proj-Zq{number}x8Lw3Vn7Rt2Yb6Kd9Hs4"),
        1 => format!("password: Zq{number}x8Lw3Vn7"),
        _ => format!("https://me:Zq{number}x8Lw3@example.com/"),
    };
    let mut flow = chain(
        "Flow",
        vec![
            node("rows", "table.inline", json!({ "rows": [{ "text": planted(0) }] })),
            node("ask", "ai.prompt", json!({ "prompt": planted(1), "instructions": planted(2), "agentId": "user/a" })),
            node(
                "get",
                "http.request",
                json!({
                    "url": "https://example.com/?api_key=Zq3plain", "body": planted(4),
                    "headers": { "Authorization": "Bearer Zq5plain", "X-Other": planted(6) },
                }),
            ),
            node("code", "code.js", json!({ "code": "const token = 'Zq7x8Lw3Vn7Rt2'; return functions.f()" })),
            node("odd", "of.a.later.release", json!({ "deep": [{ "in": planted(8) }] })),
        ],
    );
    (flow["description"], flow["nodes"][1]["label"]) = (planted(9).into(), planted(10).into());
    flow["nodes"][1]["pinned"] = json!([{ "text": planted(11) }]);
    flow["variables"] = json!({ "note": planted(12), "apiKey": "Zq13plain", planted(15): 1 });
    flow["uses"] = json!({
        "presets": [{ "id": "user/a", "name": "A", "instructions": planted(16) }],
        "functions": [{ "name": "f", "code": format!("() => '{}'", planted(17)) }],
    });
    desk.write("flow.json", flow.to_string());
    desk.rowmill("import flow.json --trust").exits(0);

    let export = desk.rowmill("export Flow --with typed-rows,sample-rows,labels,long-codes").exits(0);
    assert!(!(export.stdout.clone() + &export.stderr).contains("Zq"), "{}", export.stdout);
    export.says(&["Headers of “Get” held a key", "The preset “A”", "The function “f”", "The workflow's variables"]);
    let versions: String =
        desk.database().query_one("SELECT group_concat(document) FROM versions", [], |row| row.get(0)).unwrap();
    assert!(versions.contains("REMOVED_KEY") && !versions.contains("Zq"), "{versions}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_key_of_no_known_form_is_recognised_as_one_of_the_librarys() {
    let desk = Desk::bare();
    desk.tickets(1);
    desk.flow(json!({ "prompt": "Sign in with plum orchard ladder, then read {{ row.text }}" }));
    let script = "echo plum orchard ladder | $R secret add crm --host example.com
        $R import flow.json --trust >/dev/null; rm flow.json; $R export Flow";
    let export = crate::keys::with_keychain(&desk, script).exits(0).says(&["Prompt of “Ask” held a key"]);
    assert!(export.stdout.contains("Sign in with REMOVED_KEY, then"), "{}", export.stdout);
    desk.assert_no_file_holds("plum orchard");
    desk.rowmill("export Flow").exits(0).says(&["keychain could not be read"]);
}

#[test]
fn a_key_in_a_prompt_or_a_variable_is_a_problem_and_reaches_no_model() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({ "prompt": format!("{KEY} {{{{ row.text }}}}") }));
    desk.run("").exits(2).says(&["ask (prompt)", "Use a named secret"]);

    desk.flow(json!({ "prompt": "{{ variables.login }}" }));
    let mut flow: Value = serde_json::from_str(&desk.read("flow.json")).unwrap();
    flow["variables"] = json!({ "login": KEY });
    desk.write("flow.json", flow.to_string());
    desk.run("").exits(2).says(&["A key was taken out of the variable login"]);
    desk.run(&format!("--var login={KEY}")).exits(2).says(&["The workflow's variables", "Use a named secret"]);
    assert_eq!(desk.provider.count(), 0);
    std::fs::remove_file(desk.path("flow.json")).unwrap();
    desk.assert_no_file_holds(KEY);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_reads_its_key_from_the_keychain_finds_it_in_a_prompt_before_any_call() {
    let desk = Desk::bare();
    desk.tickets(1);
    desk.flow(json!({ "prompt": "plum-orchard-ladder {{ row.text }}" }));
    let script = "echo plum-orchard-ladder | $R provider add mock --kind openai-compatible --model small --base-url $URL --key-stdin
        $R import flow.json --trust; rm flow.json; $R run Flow";
    crate::keys::with_keychain(&desk, script).exits(2).says(&["Prompt of “Ask”", "Use a named secret"]);
    assert_eq!(desk.provider.count(), 0);
    desk.assert_no_file_holds("plum-orchard");
}

#[test]
fn rows_and_long_codes_leave_only_when_they_are_asked_for() {
    let desk = Desk::bare();
    let sheet = "1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms";
    let mut flow = chain(
        "Flow",
        vec![
            node("people", "table.inline", json!({ "rows": [{ "name": "Typed Ada" }] })),
            node("ask", "ai.prompt", json!({ "prompt": format!("See sheet {sheet}") })),
        ],
    );
    flow["nodes"][1]["pinned"] = json!([{ "name": "Pinned Bo" }]);
    flow["nodes"][1]["corrections"] =
        json!([{ "row": "01", "reads": [], "input": "", "fixed": { "result": "Fixed Cy" } }]);
    desk.write("flow.json", flow.to_string());
    desk.rowmill("import flow.json --trust").exits(0);

    let extras =
        [("typed-rows", "Typed Ada"), ("sample-rows", "Pinned Bo"), ("labels", "Fixed Cy"), ("long-codes", sheet)];
    let bare = desk.rowmill("export Flow").exits(0).says(&extras.map(|(option, _)| option)).stdout;
    assert!(extras.iter().all(|(_, text)| !bare.contains(text)));
    for (option, _) in extras {
        let export = desk.rowmill(&format!("export Flow --with {option}")).exits(0).stdout;
        assert!(extras.iter().all(|(other, text)| export.contains(text) == (*other == option)), "{option}: {export}");
    }
    desk.write("flow.json", bare);
    desk.run("").exits(2).says(&["people (rows)"]);
    assert!(desk.rowmill("import flow.json").exits(0).stdout.contains("“People” came without its rows"));
}
