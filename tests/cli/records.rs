//! `rowmill records`.

use serde_json::{Value, json};

use crate::desk::*;

pub const CONTACTS: &str = "email,status,tags,name,code\nada@x.test,new,vip; late,Ada,00123\nbo@x.test,new,,Bo,1.00\ncy@x.test,won,late,Cy,NA\n";

impl Desk {
    /// With the provider `mock`, and three records in `contacts`.
    pub fn with_contacts() -> Desk {
        let desk = Desk::new();
        desk.write("contacts.csv", CONTACTS);
        desk.rowmill("records import contacts contacts.csv --key email").exits(0);
        desk
    }

    /// One column of the records that `rowmill records show` gives for these arguments.
    pub fn records(&self, arguments: &str, column: &str) -> Vec<String> {
        let shown = self.rowmill(&format!("records show {arguments}")).exits(0).stdout;
        rows_of(shown.trim_start_matches('\u{feff}')).into_iter().map(|row| row[column].clone()).collect()
    }

    /// Each change to a record, after who made it.
    pub fn history(&self, record: &str) -> Vec<String> {
        let line = |change: &Value| {
            format!("{}: {}", change["actor"].as_str().unwrap(), change["description"].as_str().unwrap())
        };
        self.rowmill(&format!("records history {record} --json"))
            .exits(0)
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }
}

#[test]
fn cells_keep_their_text_and_an_export_imports_with_no_change() {
    let desk = Desk::with_contacts();
    assert_eq!(desk.records("contacts", "code"), ["00123", "1.00", "NA"]);
    for file in ["out.csv", "out.xlsx", "out.json"] {
        desk.rowmill(&format!("records export contacts {file}")).exits(0);
        let again = desk.rowmill(&format!("records import contacts {file} --json")).exits(0).json();
        assert_eq!((&again["unchanged"], &again["edit"]), (&json!(3), &Value::Null), "{file}");
    }
}

#[test]
fn records_are_found_by_key_status_tags_fields_and_text() {
    let desk = Desk::with_contacts();
    for (options, names) in [
        ("--key bo@x.test", &["Bo"][..]),
        ("--status NEW", &["Ada", "Bo"]),
        ("--tag late --tag vip", &["Ada"]),
        ("--tag late --status won --status lost", &["Cy"]),
        ("--where code=1.00", &["Bo"]),
        ("--search 0012", &["Ada"]),
    ] {
        assert_eq!(desk.records(&format!("contacts {options}"), "name"), names, "{options}");
    }
    desk.rowmill("records show contact").exits(2).says(&["Did you mean \"contacts\""]);
}

#[test]
fn an_import_with_an_empty_a_repeated_or_an_overlong_key_changes_nothing() {
    let desk = Desk::with_contacts();
    for (key, cause) in
        [(" ", "is empty"), ("di@x.test", "Row 1 has the same email"), (&"k".repeat(501), "at most 500")]
    {
        desk.write("bad.csv", format!("email,city\ndi@x.test,Oslo\n{key},Rome\n"));
        desk.rowmill("records import contacts bad.csv").exits(2).says(&["row 2", cause]);
        desk.rowmill("records import other bad.csv --key email").exits(2);
    }
    let tables = desk.rowmill("records --json").json();
    assert_eq!((tables.as_array().unwrap().len(), &tables[0]["records"]), (1, &json!(3)));
    assert_eq!(tables[0]["fields"].as_array().unwrap().len(), 2);
}

#[test]
fn a_new_table_with_no_key_numbers_its_rows_and_keeps_its_own_ids() {
    let desk = Desk::bare();
    desk.write("notes.csv", "id,text\n7,a\n7,b\n");
    desk.rowmill("records import notes notes.csv").exits(0);
    assert_eq!([desk.records("notes", "id_2"), desk.records("notes", "id")], [["1", "2"], ["7", "7"]]);
}

#[test]
fn each_change_is_in_the_history_with_the_value_before_it() {
    let desk = Desk::with_contacts();
    desk.rowmill("records set contacts ada@x.test status=won code= --add-tag paid --remove-tag late").exits(0);
    let expected = [
        "You: Created the record",
        "You: Changed status from “new” to “won”",
        "You: Removed the tag “late”",
        "You: Added the tag “paid”",
        "You: Cleared code, which was “00123”",
    ];
    assert_eq!(desk.history("contacts ada@x.test"), expected);
}

#[test]
fn a_slip_in_a_key_or_a_field_makes_nothing_new_unless_that_is_asked_for() {
    let desk = Desk::with_contacts();
    desk.rowmill("records set contacts di@x.test name=Di").exits(2).says(&["no record with the email"]);
    desk.rowmill("records set contacts bo@x.test nmae=Bob").exits(2).says(&["Did you mean \"name\""]);
    desk.rowmill("records set contacts di@x.test city=Oslo --new").exits(0);
    assert_eq!(desk.records("contacts", "city"), ["", "", "", "Oslo"]);
}

#[test]
fn deleted_records_and_tables_come_back_whole() {
    let desk = Desk::with_contacts();
    desk.rowmill("records delete contacts ada@x.test bo@x.test").exits(0);
    desk.rowmill("records set contacts bo@x.test name=Another --new").exits(0);
    desk.rowmill("records restore contacts ada@x.test").exits(0);
    assert_eq!(desk.records("contacts", "name"), ["Ada", "Cy", "Another"]);

    desk.rowmill("records delete contacts").exits(0);
    desk.rowmill("records show contacts").exits(2);
    desk.rowmill("records set contacts 1 --new").exits(0);
    desk.rowmill("records restore contacts").exits(0);
    assert_eq!(desk.records("contacts_2", "name"), ["Ada", "Cy", "Another"]);
}

#[test]
fn an_email_address_is_one_key_in_any_letter_case_and_an_id_is_not() {
    let desk = Desk::bare();
    desk.write("contacts.csv", "key,status\nAda@x.test,unsubscribed\naB1,lead\n");
    desk.rowmill("records import contacts contacts.csv --key key").exits(0);
    desk.write("in.csv", "key\nada@X.test\nAb1\nADA@x.test\n");
    let find = ("find", "records.find", json!({ "table": "contacts" }));
    let keep = ("keep", "records.save", json!({ "table": "contacts" }));
    desk.workflow(&[read("in.csv"), find, keep, save("out.csv")], &["in>find", "find>keep", "keep>save"]);
    desk.run("--trust").exits(3).says(&["Row 1 has the same key"]);
    assert_eq!(desk.column("out.csv", "status"), ["unsubscribed", "", "unsubscribed"]);
    assert_eq!(desk.records("contacts", "key"), ["Ada@x.test", "aB1", "Ab1"]);
}
