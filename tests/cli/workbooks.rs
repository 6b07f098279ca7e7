//! Written workbooks, as openpyxl and LibreOffice see them. `scripts/set-up --tests` installs both.

use serde_json::json;

use crate::desk::*;

const ORDERS: &str = "code,id,price,day,note\n\
    00123,9007199254740993123,1.50,2026-07-02,=1+1\n\
    00124,9007199254740993124,\"1,200.00\",23 July 2026,@SUM(A1)\n\
    00125,9007199254740993125,NA,2026-07-02 13:05:00,http://example.com\n";

const DESCRIBE: &str = r#"
import json, openpyxl
print(json.dumps({
    sheet.title: {
        "cells": [[f"{cell.data_type} {cell.value}" for cell in row] for row in sheet.iter_rows(min_row=2)],
        "frozen": sheet.freeze_panes,
        "filter": sheet.auto_filter.ref,
        "charts": [series.val.numRef.f for chart in sheet._charts for series in chart.series],
    } for sheet in openpyxl.load_workbook("out.xlsx")
}))
"#;

fn write_two_sheets() -> Desk {
    let desk = Desk::bare();
    desk.write("in.csv", ORDERS);
    let flags = ("flags", "table.inline", json!({ "rows": [{ "paid": true, "tags": ["a", "b"] }] }));
    let save = ("save", "file.write", json!({ "path": "out.xlsx", "chartValues": ["price"] }));
    desk.workflow(&[read("in.csv"), flags, save], &["in>save", "flags>save"]);
    desk.run("").exits(0);
    desk
}

#[test]
fn openpyxl_finds_typed_cells_a_sheet_for_each_wire_a_chart_and_no_formula() {
    let desk = write_two_sheets();
    let found =
        Outcome::from(desk.command("/usr/bin/python3").args(["-c", DESCRIBE]).output().unwrap()).exits(0).json();
    let cells = [
        ["s 00123", "s 9007199254740993123", "n 1.5", "d 2026-07-02 00:00:00", "s =1+1"],
        ["s 00124", "s 9007199254740993124", "n 1200", "d 2026-07-23 00:00:00", "s @SUM(A1)"],
        ["s 00125", "s 9007199254740993125", "s NA", "d 2026-07-02 13:05:00", "s http://example.com"],
    ];
    assert_eq!(found["in"], json!({ "cells": cells, "frozen": "A2", "filter": "A1:E4", "charts": ["in!$C$2:$C$4"] }));
    assert_eq!(found["flags"]["cells"], json!([["b True", "s a; b"]]));
}

#[test]
fn libreoffice_shows_the_cells_as_they_came() {
    let desk = write_two_sheets();
    let as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true";
    let mut office = desk.command("soffice");
    office.env("HOME", desk.home()).args(["--headless", "--convert-to", as_shown, "out.xlsx"]);
    Outcome::from(office.output().expect("LibreOffice is installed")).exits(0);
    assert_eq!(desk.read("out.csv"), ORDERS.replace("23 July 2026", "2026-07-23"));
}

#[test]
fn an_incomplete_workbook_goes_beside_a_complete_one() {
    let desk = Desk::new();
    desk.tickets(2);
    desk.workflow(&[read("in.csv"), prompt("ask", json!({})), save("out.xlsx")], &["in>ask", "ask>save"]);
    desk.run("").exits(0);
    desk.run("--run-on 1").exits(3).says(&["out.partial.xlsx"]);
    desk.workflow(&[read("out.partial.xlsx"), save("out.csv")], &["in>save"]);
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "_status"), ["ok", "not run"]);
}

#[test]
fn only_a_workbook_takes_several_wires_or_a_chart() {
    let desk = Desk::bare();
    desk.write("in.csv", ORDERS);
    let save = ("save", "file.write", json!({ "path": "out.csv", "chartValues": ["note"] }));
    desk.workflow(
        &[read("in.csv"), ("again", "file.read", json!({ "path": "in.csv" })), save],
        &["in>save", "again>save"],
    );
    desk.run("").exits(2).says(&["only one wire", "Only a workbook can hold a chart", "not a column of numbers"]);
}

#[test]
fn formulas_that_nothing_has_calculated_are_pointed_out() {
    const WRITE: &str = "import openpyxl\n\
        book = openpyxl.Workbook()\n\
        for row in [['size', 'twice'], [1, 2], [2, '=A3*2'], [3, '=A4*2']]: book.active.append(row)\n\
        book.save('in.xlsx')";
    let desk = Desk::bare();
    Outcome::from(desk.command("/usr/bin/python3").args(["-c", WRITE]).output().unwrap()).exits(0);
    desk.workflow(&[read("in.xlsx")], &[]);
    let said = desk.rowmill("run flow.json").exits(0).stderr;
    assert!(said.contains("2 formulas with no saved value as empty, the first in row 3"), "{said}");
}
