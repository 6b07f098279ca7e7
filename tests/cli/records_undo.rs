//! Undoing what a run did to records.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::agents::Calls;
use crate::desk::*;
use crate::records_in_runs::keep;

fn any_action(random: &mut Rng) -> (&'static str, Value) {
    let key = ["ada@x.test", "bo@x.test", "cy@x.test", "4", "5"][random.usize(..5)];
    let word = ["vip", "late", "new", "007"][random.usize(..4)];
    match random.u8(..5) {
        0 => ("add_tag_in_contacts", json!({ "key": key, "tag": word })),
        1 => ("remove_tag_in_contacts", json!({ "key": key, "tag": word })),
        2 => ("set_code_in_contacts", json!({ "key": key, "value": word })),
        3 => ("set_status_in_contacts", json!({ "key": key, "status": word })),
        _ => ("create_in_contacts", json!({ "fields": { "name": word } })),
    }
}

#[test]
fn any_sequence_of_an_agents_actions_followed_by_an_undo_restores_the_records() {
    let mut random = Rng::with_seed(8);
    for _ in 0..6 {
        let desk = Desk::with_contacts();
        let grant =
            |(action, field)| json!({ "action": action, "table": "contacts", "fields": [field], "allowNew": true });
        let granted = [("addTag", ""), ("removeTag", ""), ("setField", "code"), ("setStatus", ""), ("create", "name")];
        desk.tickets(2);
        desk.agent(json!({ "grants": { "actions": granted.map(grant) } }));
        desk.take_steps((0..4).map(|_| (0..5).map(|_| any_action(&mut random)).collect::<Calls>()).collect());
        let shown = || desk.rowmill("records show contacts").exits(0).stdout;

        let before = shown();
        let run = desk.run("--trust").exits(0).run_id();
        assert_ne!(shown(), before);
        let listed = desk.rowmill(&format!("undo {run} --list --json")).exits(0).json();
        assert!(listed["changes"].as_array().unwrap().iter().all(|change| change["actor"] == "AI Agent"));
        assert_eq!(desk.rowmill(&format!("undo {run} --json")).exits(0).json()["undone"], listed["total"]);
        assert_eq!(shown(), before);
    }
}

#[test]
fn an_undo_restores_the_records_and_points_out_those_that_were_edited_since() {
    let desk = Desk::with_contacts();
    desk.write("in.csv", "email,name\nada@x.test,Ada L\nbo@x.test,Bob\ndi@x.test,Di\ned@x.test,Ed\n");
    desk.workflow(&[read("in.csv"), keep(json!({ "status": "seen", "removeTags": "vip" }))], &["in>keep"]);
    let run = desk.run("--trust").exits(0).run_id();
    desk.rowmill("records set contacts bo@x.test name=Robert").exits(0);
    desk.rowmill("records set contacts ed@x.test code=7").exits(0);

    let outcome = desk.rowmill(&format!("undo {run} --json")).exits(3).says(&["Undid 5 changes", "left 2"]).json();
    let left = Vec::from_iter(outcome["conflicts"].as_array().unwrap().iter().map(|change| &change["key"]));
    assert_eq!(left, ["bo@x.test", "ed@x.test"]);
    assert_eq!(desk.records("contacts", "name"), ["Ada", "Robert", "Cy", "Ed"]);
    assert_eq!(desk.records("contacts", "status"), ["new", "new", "won", "seen"]);
    assert_eq!(desk.records("contacts --tag vip", "name"), ["Ada"]);
    assert_eq!(desk.history("contacts di@x.test"), ["keep: Created the record", "Undo: Deleted the record"]);
    assert_eq!(desk.rowmill(&format!("undo {run} --json")).exits(3).json()["undone"], 0);
    desk.rowmill("undo 99").exits(2).says(&["no run 99"]);
}
