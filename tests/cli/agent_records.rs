//! An Agent's actions on records.

use serde_json::{Value, json};

use crate::agents::Calls;
use crate::desk::*;

/// One row, from Ada, and an agent with these actions that makes these calls.
fn acting(actions: Value, calls: Calls) -> Desk {
    let desk = Desk::new();
    desk.write(
        "contacts.csv",
        "email,status,tags,phone\nada@example.com,lead,old,0123\nbo@example.com,lead,vip,0456\n",
    );
    desk.rowmill("records import contacts contacts.csv --key email").exits(0);
    desk.write("in.csv", "email\nada@example.com\n");
    desk.agent(json!({ "grants": { "actions": actions, "readRecords": ["contacts"] } }));
    desk.take_steps(vec![calls]);
    desk
}

fn own(action: &str, mut grant: Value) -> Value {
    (grant["action"], grant["table"], grant["keyColumn"]) = (action.into(), "contacts".into(), "email".into());
    grant
}

fn tag(tag: &str) -> (&'static str, Value) {
    ("add_tag_in_contacts", json!({ "tag": tag }))
}

#[test]
fn a_test_lists_its_actions_and_a_run_reuses_the_steps_applies_them_and_can_be_undone() {
    let actions = json!([
        own("addTag", json!({ "pool": ["warm"] })),
        own("removeTag", json!({})),
        own("setField", json!({ "fields": ["phone"] })),
        own("setStatus", json!({ "pool": ["won"] })),
        { "action": "create", "table": "tasks", "fields": ["title"] },
    ]);
    let desk = acting(
        actions,
        vec![
            tag("warm"),
            ("remove_tag_in_contacts", json!({ "tag": "old" })),
            ("set_phone_in_contacts", json!({ "value": "0789" })),
            ("set_status_in_contacts", json!({ "status": "won" })),
            ("create_in_tasks", json!({ "fields": { "title": "Ring Ada" } })),
        ],
    );
    let ada = || ["status", "tags", "phone"].map(|column| desk.records("contacts", column).remove(0));
    desk.run("").exits(2).says(&["changes your records in \"tasks\""]);
    desk.run("--trust --test").exits(0).says(&["Would add the tag \"warm\" to ada@example.com"]);
    assert!(desk.states() == ["listed"; 5] && ada() == ["lead", "old", "0123"]);

    let run = desk.run("--trust").exits(0);
    assert_eq!((&run.json()["calls"], ada()), (&json!(0), ["won", "warm", "0789"].map(String::from)));
    assert_eq!(desk.records("tasks", "title"), ["Ring Ada"]);
    assert_eq!(desk.only_row()["actions"].as_array().unwrap().len(), 5);
    let history = desk.rowmill("records history contacts ada@example.com").exits(0).stdout;
    assert!(history.contains("AI Agent") && history.contains("0123"), "{history}");

    desk.rowmill(&format!("undo {}", run.run_id())).exits(0);
    assert!(ada() == ["lead", "old", "0123"] && desk.records("tasks", "title").is_empty());
}

#[test]
fn it_cannot_use_a_tag_outside_its_pool_or_touch_another_record_field_or_table() {
    let actions = json!([own("addTag", json!({ "pool": ["warm"] })), own("setField", json!({ "fields": ["phone"] }))]);
    let desk = acting(
        actions,
        vec![
            tag("vip"),
            tag("warm; vip"),
            ("add_tag_in_contacts", json!({ "tag": "warm", "key": "bo@example.com" })),
            ("set_phone_in_contacts", json!({ "value": "x", "field": "status" })),
            ("set_status_in_contacts", json!({ "status": "won" })),
            ("find_records", json!({ "table": "payroll" })),
        ],
    );
    let before = desk.rowmill("records show contacts").stdout;
    desk.run("--trust").exits(0);
    assert_eq!(desk.states(), ["refused"; 6]);
    assert_eq!(desk.rowmill("records show contacts").stdout, before);
}

#[test]
fn with_no_pool_it_keeps_to_the_tags_in_use_unless_it_may_make_them_up() {
    for (allow_new, tags) in [(false, "old; vip"), (true, "VIP; fresh; old")] {
        let desk = acting(json!([own("addTag", json!({ "allowNew": allow_new }))]), vec![tag("fresh"), tag("VIP")]);
        desk.run("--trust").exits(0);
        assert_eq!(desk.records("contacts", "tags")[0], tags);
    }
}

#[test]
fn it_finds_records_and_names_one_where_its_grant_lets_it() {
    let calls = vec![
        ("find_records", json!({ "table": "contacts", "tag": "vip", "key": null })),
        ("set_status_in_contacts", json!({ "key": "bo@example.com", "status": "won" })),
        ("set_status_in_contacts", json!({ "key": "nobody", "status": "won" })),
    ];
    let desk = acting(json!([{ "action": "setStatus", "table": "contacts" }]), calls);
    desk.run("--trust").exits(0);
    let found = &desk.tool_calls()[0].1;
    assert!(found.contains("\"phone\":\"0456\"") && !found.contains("ada@"), "{found}");
    assert_eq!(desk.states(), ["done", "done", "failed"]);
    assert_eq!(desk.records("contacts", "status"), ["lead", "won"]);
}

#[test]
fn its_records_get_their_status_on_dispatch_and_its_columns_their_prefix() {
    let desk = acting(json!([]), vec![]);
    let agent = json!({ "assignment": "Look.", "statusOnDispatch": "sent", "outputPrefix": "bot" });
    let find = ("find", "records.find", json!({ "table": "contacts" }));
    desk.workflow(&[find, ai("agent", "ai.agent", agent), save("out.csv")], &["find>agent", "agent>save"]);
    desk.take_steps(vec![]);
    desk.run("--trust").exits(0);
    assert_eq!(
        [desk.records("contacts", "status"), desk.column("out.csv", "bot_answer")],
        [["sent"; 2], ["All done."; 2]]
    );
}

#[test]
fn a_grant_that_cannot_work_is_a_problem_before_any_call() {
    for (action, problem) in [
        (json!({ "action": "addTag", "table": "contcts" }), "no table of records \"contcts\""),
        (json!({ "action": "addTag", "table": "contacts", "keyColumn": "mail" }), "Did you mean \"email\""),
        (own("setField", json!({})), "Name the one field"),
        (own("addTag", json!({ "pool": ["warm"], "allowNew": true })), "keeps to its pool"),
    ] {
        acting(json!([action]), vec![]).run("--trust").exits(2).says(&["grants.actions", problem]);
    }
}

#[test]
fn the_status_that_it_sets_outlasts_the_status_on_dispatch_also_where_its_steps_are_reused() {
    let desk = acting(json!([]), vec![("set_status_in_contacts", json!({ "status": "won" }))]);
    let grants = json!({ "actions": [own("setStatus", json!({}))] });
    let agent = json!({ "assignment": "Sell.", "responses": [{ "id": "done" }], "grants": grants, "statusOnDispatch": "asked" });
    let find = ("find", "records.find", json!({ "table": "contacts" }));
    desk.workflow(&[read("in.csv"), find, ai("agent", "ai.agent", agent)], &["in>find", "find>agent"]);
    desk.run("--trust --test").exits(0);
    assert_eq!(desk.run("--trust").exits(0).json()["calls"], 0);
    assert_eq!(desk.records("contacts", "status"), ["won", "lead"]);
}

#[test]
fn a_field_that_it_adds_does_not_start_it_over_on_rows_that_went_on_early() {
    let desk = acting(json!([]), vec![("set_note_in_contacts", json!({ "value": "Rung" }))]);
    desk.write("in.csv", "email\nada@example.com\nbo@example.com\n");
    let grants = json!({ "actions": [own("setField", json!({ "fields": ["note"] }))] });
    let agent = json!({ "assignment": "Ring.", "responses": [{ "id": "done" }], "grants": grants });
    let find = ("find", "records.find", json!({ "table": "contacts" }));
    let nodes = [read("in.csv"), ("review", "flow.approval", json!({})), find, ai("agent", "ai.agent", agent)];
    desk.workflow(&nodes, &["in>review", "review.approved>find", "find>agent"]);
    desk.run("--trust").exits(4);
    desk.rowmill("inbox approve 1 1").exits(0);
    desk.rowmill("inbox continue 1").exits(4);
    desk.rowmill("inbox approve 1 2").exits(0);
    assert_eq!((desk.provider.count(), desk.records("contacts", "note")), (4, vec!["Rung".to_owned(); 2]));
}
