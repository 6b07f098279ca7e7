//! JavaScript: what it sees, what it gives, and its limits.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};

use crate::desk::*;
use crate::web::plain_site;

fn scripted(rows: usize, settings: Value) -> Desk {
    let desk = Desk::bare();
    desk.tickets(rows);
    desk.through("code.js", settings);
    desk
}

#[test]
fn untouched_cells_come_back_exactly_as_they_were() {
    let (desk, row) = (Desk::bare(), "00123,1.00,1234567890123456789,NA");
    desk.write("in.csv", format!("code,price,id,note\n{row}\n"));
    let with_more = "({ ...row, seen: [row.code, row.price + 1, row.id].join(' ') })";
    for (mode, code) in
        [("entry", format!("return {with_more}")), ("table", format!("return rows.map((row) => {with_more})"))]
    {
        desk.through("code.js", json!({ "mode": mode, "code": code, "columns": ["seen"] }));
        desk.run("").exits(0);
        assert_eq!(desk.read("out.csv"), format!("code,price,id,note,seen\n{row},00123 2 1234567890123456789\n"));
    }
}

#[test]
fn an_exception_fails_its_own_row_and_names_its_line() {
    let desk =
        scripted(3, json!({ "code": "const n = row.id;\nif (n === 1) throw new Error('No good');\nreturn n * 2;" }));
    desk.run("").exits(3).says(&["1 row failed: No good (line 2)."]);
    assert_eq!(desk.column("out.csv", "result"), ["0", "", "4"]);
}

#[test]
fn the_first_few_logged_lines_are_in_the_report() {
    let desk = scripted(50, json!({ "code": "console.log('at', { id: row.id }); return 1" }));
    let report = desk.run("").exits(0).says(&[r#"Logged: at {"id":0}"#]).json();
    assert_eq!(report["nodes"]["it"]["notes"].as_array().unwrap().len(), 10);
}

#[test]
fn a_mistake_is_named_and_never_passes_for_an_answer() {
    for (settings, exit, cause) in [
        (json!({ "code": "let a;\nreturn (;" }), 2, "(line 2)"),
        (json!({ "code": "row.id + 1" }), 3, "It returns nothing"),
        (json!({ "code": "return row.text * 2" }), 3, "NaN"),
        (json!({ "code": "return { a: 1, b: 2 }", "columns": ["a"] }), 3, "\"b\", which is not among its new columns"),
        (json!({ "code": "rows[0].text = ''; return rows", "mode": "table" }), 3, "\"text\", which is not among"),
        (json!({ "code": "return [rows[0], rows[0]]", "mode": "table" }), 3, "a row twice"),
        (json!({ "code": "await new Promise(() => {})" }), 3, "waits for ever"),
    ] {
        scripted(1, settings).run("").exits(exit).says(&[cause]);
    }
}

#[test]
fn a_script_sees_variables_and_lookups_and_has_no_way_to_files() {
    let desk = Desk::bare();
    desk.tickets(1);
    let code = "const loaded = await import('qjs:std').then(() => 'loaded', () => 'none');
                return [variables.tone, lookups.in[0].text, loaded, typeof require, typeof std, typeof os, typeof process]";
    desk.workflow(
        &[read("in.csv"), ("it", "code.js", json!({ "code": code })), save("out.csv")],
        &["in>it", "in>it.lookups", "it>save"],
    );
    desk.run("--var tone=warm").exits(0);
    assert_eq!(desk.column("out.csv", "result"), ["warm; ticket 0; none; undefined; undefined; undefined; undefined"]);
}

/// Were a limit met once for each row, or not at all, the caps would end the process.
#[cfg(target_os = "linux")]
#[test]
fn a_runaway_script_is_refused_once_within_caps_on_memory_and_time() {
    for (code, limit_ms, cause) in [
        ("while (true) {}", None, "time limit of 3 s"),
        ("while (true) try { while (true) {} } catch {}", Some(200), "time limit"),
        ("const spin = () => Promise.resolve().then(spin); spin(); return 1", Some(200), "time limit"),
        ("return /(a+)+$/.test('a'.repeat(60) + '!')", Some(200), "time limit"),
        ("const all = new Array(3e6).fill(0); while (true) all.fill(1)", Some(200), "time limit"),
        ("const down = () => down() + 1; return down()", None, "ran out of stack (line 1)"),
        ("let text = 'x'; while (true) text += text", None, "memory limit"),
        ("const all = []; while (true) all.push(new Uint8Array(1e7))", Some(60_000), "memory limit of 256 MB"),
        ("const all = []; while (true) all.push({ text: 'x'.repeat(5000) })", Some(60_000), "memory limit"),
    ] {
        let desk = scripted(2000, json!({ "code": code, "timeoutMs": limit_ms }));
        let capped = format!("ulimit -d 1000000 -t 30; exec {ROWMILL} run flow.json");
        Outcome::from(desk.command("bash").args(["-c", &capped]).output().unwrap()).exits(1).says(&[cause]);
    }
}

#[test]
fn stop_ends_a_script_that_is_within_its_time_limit() {
    let site = plain_site();
    let code = format!("await fetch('{}'); while (true) {{}}", site.url);
    let desk = scripted(1, json!({ "code": code, "hosts": [site.host], "timeoutMs": 600_000 }));
    let mut run = desk.spawn("run flow.json --json --trust");
    wait_until(|| site.count() == 1);
    desk.interrupt(&mut run);
    assert_eq!(Outcome::from(run.wait_with_output().unwrap()).exits(4).json()["status"], "stopped");
}

#[test]
fn fetch_reaches_allowed_hosts_only_and_posts_nothing_in_a_test() {
    let site = Site::start(|visit| Response::raw(200, visit.body.clone()));
    let code = format!(
        "try {{ return (await (await fetch('{}', {{ method: 'post', body: row }})).json()).text }} catch (error) {{ return error.message }}",
        site.url
    );
    let desk = scripted(1, json!({ "code": code }));
    desk.run("").exits(0);
    assert!(desk.column("out.csv", "result")[0].contains("not among the node's allowed hosts"));

    desk.through("code.js", json!({ "code": code, "hosts": [site.host] }));
    desk.run("").exits(2).says(&[&site.host, "--trust"]);
    assert_eq!(desk.run("--trust --test").exits(0).says(&["Would send POST"]).json()["nodes"]["it"]["notRun"], 1);
    assert_eq!(site.count(), 0);
    desk.run("--trust").exits(0);
    assert_eq!(desk.column("out.csv", "result"), ["ticket 0"]);
}

#[test]
fn a_saved_function_needs_trust_and_is_frozen_with_its_run() {
    let desk = scripted(2, json!({ "code": "return functions.shout(row.text)" }));
    let save = |name: &str, code: &str| {
        desk.write("function.js", code);
        desk.rowmill(&format!("function add {name} function.js"))
    };
    save("shout", "1 + 1").exits(2).says(&["Write one function"]);
    save("shout", "(text) => functions.upper(text) + '!';").exits(0);
    desk.run("").exits(2).says(&["runs your function shout", "--trust"]);
    desk.run("--trust").exits(2).says(&["no saved function \"upper\""]);
    save(
        "upper",
        "function (text) {\n  if (text.endsWith('1')) throw new Error('Odd');\n  return text.toUpperCase();\n}",
    )
    .exits(0);
    let run = desk.run("--trust").exits(3).says(&["Odd (line 2 of functions.upper)"]).run_id();

    save("upper", "(text) => text.toUpperCase()").exits(0);
    desk.rowmill(&format!("resume {run}")).exits(3).says(&["Odd"]);
    desk.run("--trust").exits(0);
    assert_eq!(desk.column("out.csv", "result"), ["TICKET 0!", "TICKET 1!"]);
}
