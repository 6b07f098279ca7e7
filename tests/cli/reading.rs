//! Patterns, types and locales, as settings of `file.read`.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::desk::*;

fn copy_with(desk: &Desk, settings: Value) {
    desk.workflow(&[("in", "file.read", settings), save("out.csv")], &["in>save"]);
}

#[test]
fn a_pattern_reads_its_newest_match_or_all_of_them() {
    let desk = Desk::bare();
    desk.write("tickets-a.csv", "id,text\n1,new\n");
    desk.write("tickets-b.csv", "text;id;tag\nold;2;x\n");
    let older = std::fs::File::options().write(true).open(desk.path("tickets-b.csv")).unwrap();
    older.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();

    copy_with(&desk, json!({ "path": "tickets-*.csv" }));
    desk.run("").exits(0).says(&["tickets-a.csv, the newest of 2"]);
    assert_eq!(desk.read("out.csv"), "id,text\n1,new\n");

    copy_with(&desk, json!({ "path": "tickets-*.csv", "allMatches": true }));
    desk.run("").exits(0).says(&["tickets-b.csv has other columns"]);
    assert_eq!(desk.read("out.csv"), "id,text,tag,file\n1,new,,tickets-a.csv\n2,old,x,tickets-b.csv\n");

    copy_with(&desk, json!({ "path": "orders-*.csv" }));
    desk.run("").exits(2).says(&["No file matches"]);
}

#[test]
fn a_workflow_never_writes_a_file_that_its_own_pattern_would_read() {
    let desk = Desk::bare();
    desk.tickets(1);
    copy_with(&desk, json!({ "path": "*.csv" }));
    desk.run("").exits(2).says(&["out.csv, which in reads"]);
}

#[cfg(unix)]
#[test]
fn a_pattern_or_a_folder_reaches_outside_only_with_trust_or_a_path_from_the_user() {
    let desk = Desk::bare();
    desk.write("../private.txt", "secret\n1\n");
    std::os::unix::fs::symlink(desk.path("../private.txt"), desk.path("link.txt")).unwrap();
    for (kind, inside, outside) in [("file.read", "l*.txt", "../p*.txt"), ("folder.read", ".", "..")] {
        for path in [inside, outside] {
            desk.workflow(&[("in", kind, json!({ "path": path })), save("out.csv")], &["in>save"]);
            desk.run("").exits(2).says(&["outside the workflow's folder"]);
        }
        desk.run(&format!("--input in={outside}")).exits(0);
        assert!(desk.read("out.csv").contains("secret"));
    }
}

#[test]
fn a_declared_type_needs_a_locale_where_its_cells_are_ambiguous() {
    let desk = Desk::bare();
    desk.write("in.csv", "id,due\n1,03/04/2026\n2,soon\n");
    copy_with(&desk, json!({ "path": "in.csv", "types": { "due": "date", "idd": "text" } }));
    desk.run("").exits(2).says(&["in (locale)", "3 April 2026 or 4 March 2026", "in (types)", "idd"]);
    copy_with(&desk, json!({ "path": "in.csv", "types": { "due": "date" }, "locale": "en-GB" }));
    desk.run("").exits(0).says(&["1 cell cannot be read as a date", "\"soon\" in row 2"]);
    assert_eq!(desk.read("out.csv"), desk.read("in.csv"));
}
