//! Finding and saving records in a workflow, and `statusOnDispatch`.

use scripted_provider::{Call, Response};
use serde_json::{Value, json};

use crate::desk::*;

fn find(settings: Value) -> (&'static str, &'static str, Value) {
    of_contacts("find", "records.find", settings)
}

pub fn keep(settings: Value) -> (&'static str, &'static str, Value) {
    of_contacts("keep", "records.save", settings)
}

fn of_contacts(id: &'static str, kind: &'static str, mut settings: Value) -> (&'static str, &'static str, Value) {
    settings["table"] = "contacts".into();
    (id, kind, settings)
}

fn greeting(status: &str) -> (&'static str, &'static str, Value) {
    prompt("ask", json!({ "prompt": "Greet {{ row.name }}", "statusOnDispatch": status, "retries": 0 }))
}

fn fails_for(name: &'static str) -> impl Fn(&Call) -> Response {
    move |call| if call.prompt().contains(name) { Response::error(400, "invalid_request", "No.") } else { call.echo() }
}

fn logged(desk: &Desk) -> usize {
    let query = "SELECT (SELECT count(*) FROM record_changes) + (SELECT count(*) FROM record_actions)";
    desk.database().query_one(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_fresh_library_gets_its_table_from_the_first_run_and_an_unchanged_row_adds_no_history() {
    let desk = Desk::bare();
    desk.write("in.csv", "email,name\nada@x.test,Ada\nbo@x.test,Bo\n");
    let nodes = [read("in.csv"), find(json!({ "fields": ["name"] })), keep(json!({ "key": "email" })), save("out.csv")];
    desk.workflow(&nodes, &["in>find", "find>keep", "keep>save"]);
    desk.run("").exits(2).says(&["reads your records in \"contacts\"", "changes your records", "--trust"]);
    let tried = desk.run("--trust --test").exits(0).json();
    assert_eq!(tried["nodes"]["keep"]["notes"][0], "Would save to contacts: 2 created.");
    assert_eq!(desk.rowmill("records --json").json(), json!([]));

    desk.run("--trust").exits(0);
    assert_eq!([desk.column("out.csv", "found"), desk.column("out.csv", "saved")], [["false"; 2], ["created"; 2]]);
    let size = logged(&desk);
    desk.run("--trust").exits(0);
    assert_eq!([desk.column("out.csv", "found"), desk.column("out.csv", "saved")], [["true"; 2], ["unchanged"; 2]]);
    assert_eq!(logged(&desk), size);
}

#[test]
fn rows_with_an_empty_or_a_repeated_key_fail_and_the_others_are_saved() {
    let desk = Desk::with_contacts();
    desk.write("in.csv", "from,name\nbo@x.test,Bob\n,Nobody\n bo@x.test ,Robert\ndi@x.test,Di\n");
    let saving = keep(json!({ "key": "from", "status": "seen by {{ row.name }}", "addTags": "a, b" }));
    desk.workflow(&[read("in.csv"), saving, save("out.csv")], &["in>keep", "keep.error>save"]);
    desk.run("--trust").exits(0);
    let errors = desk.column("out.csv", "error");
    assert!(errors[0].contains("from is empty") && errors[1].contains("Row 1 has the same from"), "{errors:?}");
    assert_eq!(desk.records("contacts --tag a --tag b", "status"), ["seen by Bob", "seen by Di"]);
}

#[test]
fn only_new_or_only_known_records_are_saved_where_that_is_chosen() {
    for (which, names) in [("new", &["Ada", "Bo", "Cy", "Di"][..]), ("existing", &["Ada", "Bob", "Cy"])] {
        let desk = Desk::with_contacts();
        desk.write("in.csv", "email,name\nbo@x.test,Bob\ndi@x.test,Di\n");
        desk.workflow(&[read("in.csv"), keep(json!({ "records": which }))], &["in>keep"]);
        desk.run("--trust").exits(0);
        assert_eq!(desk.records("contacts", "name"), names);
    }
}

#[test]
fn a_lookup_matches_on_any_fields_and_keeps_every_row() {
    let desk = Desk::with_contacts();
    desk.write("in.csv", "who\n ADA\ncy\nDi\nada\n");
    let lookup =
        find(json!({ "on": [{ "column": "who", "field": "name" }], "withoutTags": ["vip"], "fields": ["code"] }));
    desk.workflow(&[read("in.csv"), lookup, save("out.csv")], &["in>find", "find>save"]);
    desk.run("--trust").exits(0);
    assert_eq!(desk.column("out.csv", "email"), ["", "cy@x.test", "", ""]);
}

#[test]
fn a_retry_saves_the_rows_that_failed_and_repeats_nothing_over_later_edits() {
    let desk = Desk::with_contacts();
    let nodes = [find(json!({ "status": ["new"] })), greeting("asked"), keep(json!({ "addTags": "greeted" }))];
    desk.workflow(&nodes, &["find>ask", "ask>keep"]);
    desk.script(fails_for("Bo"));
    let run = desk.run("--trust").exits(3).run_id();
    assert_eq!(desk.records("contacts", "status"), ["asked", "asked", "won"]);
    assert_eq!(desk.records("contacts --tag greeted", "name"), ["Ada"]);

    desk.rowmill("records set contacts ada@x.test status=mine result=Mine --remove-tag greeted").exits(0);
    desk.script(Call::echo);
    desk.rowmill(&format!("resume {run}")).exits(0);
    assert_eq!(desk.records("contacts", "status"), ["mine", "asked", "won"]);
    assert_eq!(desk.records("contacts", "result"), ["Mine", "Greet Bo", ""]);
    assert_eq!(desk.records("contacts --tag greeted", "name"), ["Bo"]);
}

#[test]
fn on_a_retry_a_row_keeps_what_its_lookup_found_before_the_run_saved_it() {
    let desk = Desk::with_contacts();
    desk.write("in.csv", "email,name\ndi@x.test,Di\ned@x.test,Ed\n");
    let nodes = [read("in.csv"), greeting(""), find(json!({})), keep(json!({})), save("out.csv")];
    desk.workflow(&nodes, &["in>ask", "ask>find", "find>keep", "keep>save"]);
    desk.script(fails_for("Ed"));
    let run = desk.run("--trust").exits(3).run_id();
    desk.script(Call::echo);
    desk.rowmill(&format!("resume {run}")).exits(0);
    assert_eq!([desk.column("out.csv", "found"), desk.column("out.csv", "saved")], [["false"; 2], ["created"; 2]]);
}

#[test]
fn a_status_is_set_as_its_request_is_sent_and_a_killed_run_does_not_set_it_again() {
    let desk = Desk::new();
    desk.tickets(12);
    desk.rowmill("records import contacts in.csv --key id").exits(0);
    desk.workflow(&[find(json!({})), prompt("ask", json!({ "statusOnDispatch": "asked" }))], &["find>ask"]);
    let (open, gate) = tokio::sync::watch::channel(false);
    desk.script(move |call| call.echo().when_open(&gate));
    let mut run = desk.spawn("run flow.json --trust");
    wait_until(|| desk.provider.count() == 8);
    let asked = desk.records("contacts --status asked", "id");
    assert_eq!(asked.len(), 8);
    desk.rowmill("undo 1").exits(2).says(&["under way"]);
    run.kill().and_then(|()| run.wait()).unwrap();

    desk.rowmill(&format!("records set contacts {} status=mine", asked[0])).exits(0);
    open.send_replace(true);
    desk.rowmill("resume 1").exits(0);
    assert_eq!(desk.records("contacts --status asked", "id").len(), 11);
}

#[test]
fn a_test_sets_no_status_and_a_run_that_reuses_its_answers_does() {
    let desk = Desk::with_contacts();
    desk.workflow(&[find(json!({})), greeting("asked")], &["find>ask"]);
    let tried = desk.run("--trust --test").exits(0).json();
    assert_eq!(tried["nodes"]["ask"]["notes"][0], "Would set the status of 3 records in contacts to \"asked\".");
    assert_eq!(desk.records("contacts", "status"), ["new", "new", "won"]);
    assert_eq!(desk.run("--trust --run-on 2").exits(3).json()["calls"], 0);
    assert_eq!(desk.records("contacts", "status"), ["asked", "asked", "won"]);
}

#[test]
fn a_status_on_dispatch_is_refused_for_rows_that_are_not_records() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({ "statusOnDispatch": "asked" }));
    desk.run("--trust").exits(2).says(&["statusOnDispatch", "not records"]);
}

#[test]
fn a_test_of_a_workflow_with_a_trigger_takes_only_a_sample_of_its_records() {
    let desk = Desk::new();
    desk.tickets(30);
    desk.rowmill("records import contacts in.csv --key id").exits(0);
    desk.workflow(&[("start", "trigger.manual", json!({})), find(json!({})), prompt("ask", json!({}))], &["find>ask"]);
    assert_eq!(desk.run("--trust --test").exits(0).json()["calls"], 10);
}

#[test]
fn a_renamed_table_is_still_the_one_that_a_workflow_saves_to() {
    let desk = Desk::with_contacts();
    desk.write("in.csv", "email\ndi@x.test\n");
    desk.workflow(&[read("in.csv"), keep(json!({}))], &["in>keep"]);
    desk.rowmill("records rename contacts people").exits(0);
    desk.run("--trust").exits(0);
    assert_eq!(desk.records("people", "email").len(), 4);
}

#[test]
fn rows_that_go_in_a_batch_a_pack_or_one_call_for_the_table_get_their_status_with_no_answer() {
    for way in
        [json!({ "economy": { "batch": true } }), json!({ "economy": { "pack": 3 } }), json!({ "mode": "payload" })]
    {
        let desk = Desk::with_contacts();
        let url = desk.provider.url();
        desk.rowmill(&format!(
            "provider add mock --kind openai --model small --base-url {url} --key-env TEST_KEY --price 1,2"
        ))
        .exits(0);
        desk.script(|_| Response::error(400, "invalid_request", "No."));
        let mut asking = ai("ask", "ai.summarize", way.clone());
        asking.2["statusOnDispatch"] = "asked".into();
        desk.workflow(&[find(json!({})), asking], &["find>ask"]);
        let run = desk.run("--trust");
        assert!([3, 4].contains(&run.code), "{}", run.stderr);
        assert_eq!(desk.records("contacts", "status"), ["asked"; 3], "{way}");
    }
}

#[test]
fn a_reviewers_edit_is_saved_and_the_cells_beside_it_do_not_overwrite_newer_values() {
    let (desk, contacts) = (Desk::with_contacts(), json!({ "table": "contacts" }));
    let nodes = [
        ("find", "records.find", contacts.clone()),
        ("review", "flow.approval", json!({ "edit": ["name"] })),
        ("keep", "records.save", contacts),
    ];
    desk.workflow(&nodes, &["find>review", "review.approved>keep"]);
    desk.run("--trust").exits(4);
    desk.rowmill("records set contacts bo@x.test status=lost name=Bob").exits(0);
    desk.rowmill("inbox edit 1 3 name Cyril").exits(0);
    desk.rowmill("inbox reject 1 1").exits(0);
    desk.rowmill("inbox approve 1 --rest").exits(0);
    assert_eq!(desk.records("contacts", "name"), ["Ada", "Bob", "Cyril"]);
    assert_eq!(desk.records("contacts", "status"), ["new", "lost", "won"]);
}

#[test]
fn a_row_that_changed_nothing_does_not_overwrite_its_record_when_the_run_goes_on() {
    let desk = Desk::bare();
    desk.write("contacts.csv", "email,status\nada@x.test,open\nbo@x.test,open\n");
    desk.rowmill("records import contacts contacts.csv --key email").exits(0);
    desk.write("in.csv", "email\nada@x.test\nbo@x.test\n");
    let open = keep(json!({ "status": "open", "columns": ["email"] }));
    let close = of_contacts("close", "records.save", json!({ "status": "closed", "columns": ["email"] }));
    let nodes = [read("in.csv"), ("review", "flow.approval", json!({})), open, close];
    desk.workflow(&nodes, &["in>review", "review.approved>keep", "keep>close"]);
    desk.run("--trust").exits(4);
    desk.rowmill("inbox approve 1 1").exits(0);
    desk.rowmill("inbox continue 1").exits(4);
    desk.rowmill("inbox approve 1 2").exits(0);
    assert_eq!(desk.records("contacts", "status"), ["closed", "closed"]);
}

#[test]
fn a_tag_that_is_found_in_another_letter_case_is_also_removed_and_is_not_added_twice() {
    let desk = Desk::bare();
    desk.write("contacts.csv", "email,tags\nada@x.test,ToDo; VIP\n");
    desk.rowmill("records import contacts contacts.csv --key email").exits(0);
    let nodes = [find(json!({ "tags": ["todo"] })), keep(json!({ "removeTags": "todo", "addTags": "vip" }))];
    desk.workflow(&nodes, &["find>keep"]);
    desk.run("--trust").exits(0);
    assert_eq!(desk.records("contacts", "tags"), ["VIP"]);
}
