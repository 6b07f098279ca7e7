//! Which files a workflow may touch, and which it may replace.

use serde_json::json;

use crate::desk::*;

fn copy(desk: &Desk, from: &str, to: &str) {
    desk.workflow(&[read(from), save(to)], &["in>save"]);
}

#[test]
fn a_workflow_reaches_outside_its_folder_only_with_trust_or_a_path_from_the_user() {
    let desk = Desk::bare();
    desk.write("../private.csv", "secret\n1\n");
    copy(&desk, "../private.csv", "sub/../../copy.csv");
    desk.run("").exits(2).says(&[
        "in (path): It reads",
        "private.csv",
        "save (path): It writes",
        "copy.csv",
        "--trust",
    ]);
    assert!(!desk.path("../copy.csv").exists());
    desk.run("--input in=../private.csv --output save=../chosen.csv").exits(0);
    desk.run("--trust").exits(0);
    assert_eq!([desk.read("../copy.csv"), desk.read("../chosen.csv")], ["secret\n1\n"; 2]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let desk = Desk::bare();
    desk.write("../private.csv", "secret\n1\n");
    std::os::unix::fs::symlink(desk.path(".."), desk.path("up")).unwrap();
    copy(&desk, "up/private.csv", "up/new/out.csv");
    desk.run("").exits(2).says(&["It reads", "It writes"]);
}

#[test]
fn a_file_that_is_not_rowmills_own_is_replaced_only_at_a_chosen_path() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({}));
    desk.write("out.csv", "my notes");
    desk.run("--trust").exits(2).says(&["save (path)", "out.csv exists"]);
    assert_eq!((desk.read("out.csv").as_str(), desk.provider.count()), ("my notes", 0));

    desk.run("--output save=out.csv").exits(0);
    desk.run("").exits(0);
    desk.write("out.csv", desk.read("out.csv") + "my,own,row\n");
    desk.run("").exits(2).says(&["out.csv exists"]);
}

#[test]
fn a_workflow_never_writes_over_its_own_input() {
    let desk = Desk::bare();
    desk.tickets(1);
    copy(&desk, "in.csv", "out.csv");
    desk.run("--output save=./in.csv").exits(2).says(&["save: It would replace", "which in reads"]);
}

#[test]
fn an_incomplete_table_goes_beside_a_complete_file() {
    let desk = Desk::new();
    desk.tickets(2);
    desk.flow(json!({}));
    desk.run("").exits(0);
    let complete = desk.read("out.csv");
    desk.run("--run-on 1").exits(3).says(&["out.partial.csv", "_status"]);
    assert_eq!(desk.read("out.csv"), complete);
    assert_eq!(desk.column("out.partial.csv", "_status"), ["ok", "not run"]);

    desk.write("out.partial.csv", "my notes");
    desk.run("--run-on 1").exits(3).says(&["out.partial-2.csv"]);
    assert_eq!(desk.read("out.partial.csv"), "my notes");
}

#[test]
fn a_formula_from_a_model_stays_text_and_the_run_says_so() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.workflow(&[read("in.csv"), prompt("ask", json!({})), save("results/out.csv")], &["in>ask", "ask>save"]);
    desk.script(|call| call.say("=HYPERLINK(A1)"));
    desk.run("").exits(0).says(&["1 cell"]);
    assert_eq!(desk.column("results/out.csv", "result"), ["'=HYPERLINK(A1)"]);
}

#[test]
fn a_run_says_what_it_left_out_of_a_file_and_what_did_not_fit() {
    let desk = Desk::bare();
    desk.write("in.csv", "Tickets in May\n\nid,text\n1,a\n2,b,c\n3,d\n");
    copy(&desk, "in.csv", "out.csv");
    desk.run("").exits(0).says(&["Left out 1 line above", "Line 5 has more cells"]);
}
