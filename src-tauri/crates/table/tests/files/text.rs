//! Delimited files and JSON.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rowmill_table::read::{self, Options};
use rowmill_table::{Cell, ColumnType, Format, RowStatus, Separator, Table, Value, snapshot, write};

use crate::{csv, grid, load, public, save};

#[test]
fn cells_go_back_out_as_they_came() {
    let text = "id,name,price,long\n00123,NA,1.00,9007199254740993123\n-5, padded ,1e3,\n";
    assert_eq!(save(&csv(text), Format::Csv), text);
}

#[test]
fn json_numbers_keep_their_digits_and_absent_keys_stay_absent() {
    let text = "[\n  {\"id\":123456789012345678901234,\"price\":1.00,\"tags\":[\"a\",\"b\"]},\n  {\"id\":2,\"note\":null}\n]\n";
    let table = load(text, Format::Json).unwrap().table;
    assert_eq!(save(&table, Format::Json), text);
    assert_eq!(save(&table, Format::Csv), "id,price,tags,note\n123456789012345678901234,1.00,a; b,\n2,,,\n");
}

#[test]
fn the_same_table_saved_in_other_ways_reads_the_same() {
    let clean = "id,name,city\n1,Zoë,Besançon\n2,André,Orléans\n3,Hélène,Nîmes\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: Vec<Vec<u8>> = vec![
        format!("\u{feff}{}", clean.replace(',', ";")).into(),
        clean.replace(',', "\t").into(),
        clean.replace(',', ", ").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', ",\n").into(),
        clean.replace('\n', "\n\n,,\n").into(),
        format!("sep=|\n{}", clean.replace(',', "|")).into(),
        format!("Customers\n\n{clean}").into(),
        format!("# By id, name, city\n# and more\n{clean}").into(),
        format!("{clean}\u{1a}").into(),
        format!("Customers\r{}", clean.replace('\n', "\r")).into(),
        format!("Customers,,\nExported,2026-07-02,\n,,\n{clean}").into(),
        clean.chars().map(|c| c as u8).collect(),
        utf16,
    ];
    for variant in variants {
        assert_eq!(grid(&csv(&variant)), grid(&csv(clean)), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn one_column_of_sentences_is_not_split_at_its_commas() {
    let table = csv("comment\nGood, but slow\nFine, thanks\nNo\n");
    assert_eq!(grid(&table), [["comment"], ["Good, but slow"], ["Fine, thanks"], ["No"]]);
}

#[test]
fn ragged_rows_and_unnamed_or_repeated_columns_lose_no_cell() {
    let loaded = load("id,name,name,\n1,a,b,c\n2,d\n3,e,f,,g\n", Format::Csv).unwrap();
    assert_eq!(grid(&loaded.table)[0], ["id", "name", "name_2", "column_4", "column_5"]);
    assert_eq!(grid(&loaded.table)[3], ["3", "e", "f", "", "g"]);
    assert!(loaded.notes.iter().any(|note| note.contains("Line 2 has more cells")), "{:?}", loaded.notes);
}

#[test]
fn the_header_line_can_be_chosen_or_switched_off() {
    let with_header = |line| {
        let options = Options { header_line: Some(line), ..Options::default() };
        read::from_bytes(b"a,b\n\nc,d\ne,f\n", Format::Csv, "source", &options).map(|loaded| grid(&loaded.table))
    };
    assert_eq!(with_header(3).unwrap(), [["c", "d"], ["e", "f"]]);
    assert_eq!(with_header(0).unwrap()[..2], [["column_1", "column_2"], ["a", "b"]]);
    assert!(with_header(9).unwrap_err().to_string().contains("no line 9"));
}

#[test]
fn a_file_that_cannot_be_a_table_is_refused_with_the_cause() {
    let cases: [(&[u8], Format, &str); 7] = [
        (b"id,text\n1,ok\n2,\"never closed\n3,lost\n", Format::Csv, "line 3 is never closed"),
        (b" \n\n", Format::Csv, "empty"),
        (b"a\0,\0b\0", Format::Csv, "holds NUL characters"),
        (b"[{\"a\": 1},", Format::Json, "not valid JSON"),
        (b"[{\"a\": 1}, 2]", Format::Json, "item 2 is not an object"),
        (b"[{\"a\": 1, \"a\": 2}]", Format::Json, "\"a\" twice"),
        (&b"a,".repeat(20_000), Format::Csv, "limit of 16,384 columns"),
    ];
    for (bytes, format, cause) in cases {
        let error = load(bytes, format).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn types_are_inferred_for_calculation_only() {
    let table =
        csv("code,price,big,ok,day,name\n007,\"1,234.50\",9007199254740993123,yes,2026-07-02,NA\n8,NA,1,No,,Bo\n");
    let kinds: Vec<_> = table.columns().iter().map(|column| column.kind()).collect();
    use ColumnType::*;
    assert_eq!(kinds, [Text, Number, Text, Boolean, Date, Text]);
    let price = table.column("price").unwrap();
    assert_eq!((price.value(0), price.value(1)), (Value::Float(1234.5), Value::Null));
    assert_eq!(price.cell(1), Cell::Text("NA"));
    assert_eq!(table.column("NAME").unwrap().value(0), Value::Text("NA"));
}

#[test]
fn a_decimal_mark_that_could_be_either_is_not_guessed() {
    let table = csv("sure;unsure\n1,5;1.234\n2.000,25;5.678\n");
    assert_eq!(table.columns()[0].value(1), Value::Float(2000.25));
    assert_eq!(table.columns()[1].kind(), ColumnType::Text);
}

#[test]
fn text_that_a_spreadsheet_would_run_stays_text_and_figures_are_left_alone() {
    let table = csv("a\n=1+1\n@SUM(A1)\n-2+3+cmd|x\n- a point\n-5\n+44 (20) 7946-0958\n-1.5e-3\n-\n");
    let mut out = Vec::new();
    assert_eq!(write::to_writer(&table, Format::Csv, None, &mut out).unwrap().defused, 4);
    let expected = "a\n'=1+1\n'@SUM(A1)\n'-2+3+cmd|x\n'- a point\n-5\n+44 (20) 7946-0958\n-1.5e-3\n-\n";
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

#[test]
fn an_incomplete_table_says_which_rows_are_not_answers() {
    let table =
        csv("a\nx\ny\nz\n").with_statuses([RowStatus::Ok, RowStatus::NotRun, RowStatus::failed("ask", "refused")]);
    assert_eq!(save(&table, Format::Csv), "a,_status\nx,ok\ny,not run\nz,failed: ask: refused\n");
}

#[test]
fn a_row_keeps_its_id_in_a_resorted_file_and_twins_differ() {
    let (before, after) = (csv("k,v\na,1\nb,2\nb,2\n"), csv("k,v\nb,2\nb,2\na,9\n"));
    assert_eq!(before.ids()[1..], after.ids()[..2]);
    assert_ne!(before.ids()[1], before.ids()[2]);
    assert_ne!(before.ids()[0], after.ids()[2]);
    let keyed = |table: &Table| table.keyed_by(&table.columns()[0]);
    assert_eq!(keyed(&before).ids()[0], keyed(&after).ids()[2]);
}

#[test]
fn a_header_describes_its_column() {
    let table = csv("id,topic,n\na,x,1\nb,x,2\nc,y,3\nd,,10\n");
    let captions: Vec<_> = table.columns().iter().map(|column| column.profile().caption).collect();
    assert_eq!(captions, ["all unique", "x (50%) · 25% empty", "1 to 10"]);
    assert_eq!(table.columns()[1].profile().bars, [1.0, 0.5]);
}

#[test]
fn public_files_give_their_expected_cells() {
    let Some((folder, expected)) = public("csv") else { return };
    for (name, file) in expected["files"].as_object().unwrap() {
        let table = read::from_path(&folder.join(name), "source", &Options::default()).unwrap().table;
        let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
        assert_eq!(table.len(), number(&file["row_count"]) + number(&file["footer_rows"]), "{name}");
        for cell in file["cells"].as_array().unwrap() {
            assert_eq!(
                table.columns()[number(&cell["col"])].cell(number(&cell["row"])).text(),
                cell["value"],
                "{name}"
            );
        }
    }
}

#[test]
fn json_lines_go_back_out_as_they_came_and_a_bad_line_is_named() {
    let text = "{\"id\":1.50,\"tags\":[\"a\\nb\"]}\n{\"id\":2}\n";
    assert_eq!(save(&load(text, Format::Jsonl).unwrap().table, Format::Jsonl), text);
    assert!(load("{}\n\n{oops}\n", Format::Jsonl).unwrap_err().to_string().contains("line 3"));
    let spread = load("[{\"a\": [\n1,\n2]}]", Format::Json).unwrap().table;
    assert_eq!(save(&spread, Format::Jsonl), "{\"a\":[1,2]}\n");
}

#[test]
fn a_stray_quote_that_a_later_one_closes_is_pointed_out_and_can_be_read_as_text() {
    let text = "id,text,n\n1,\"fine\",1\n2,\"stray,2\n3,lost,3\n4,12\" pipe,4\n";
    let notes = load(text, Format::Csv).unwrap().notes;
    assert!(notes[0].contains("line 3") && notes[0].contains("Literal quotes"), "{notes:?}");
    let options = Options { literal_quotes: true, ..Options::default() };
    let table = read::from_bytes(text.as_bytes(), Format::Csv, "source", &options).unwrap().table;
    assert_eq!((table.len(), table.columns()[1].cell(1).text()), (4, "\"stray"));

    let letter = "id,text\n1,\"Hello, Bo,\nthanks, and bye\"\n";
    assert_eq!(load(letter, Format::Csv).unwrap().notes, [""; 0]);
}

#[test]
fn a_footer_is_kept_and_pointed_out_until_it_is_left_out() {
    let text = "a,b,c\n1,2,3\n4,5,6\n,,\n7,8,9\nSource: census,,\n";
    let loaded = load(text, Format::Csv).unwrap();
    assert_eq!((loaded.table.len(), loaded.notes[0].as_str()), (4, "Left out 1 blank row."));
    assert!(loaded.notes[1].contains("set Footer rows to 1"), "{:?}", loaded.notes);
    let options = Options { footer_rows: Some(1), ..Options::default() };
    let table = read::from_bytes(text.as_bytes(), Format::Csv, "source", &options).unwrap().table;
    assert_eq!((table.len(), table.columns()[0].kind()), (3, ColumnType::Number));
}

#[test]
fn empty_lines_a_total_and_a_header_that_may_be_data_are_pointed_out() {
    let cases = [
        ("Title\n\nname,n\na,1\n\n\nb,2\n\n", "Left out 1 line above the table. Left out 2 blank rows."),
        ("name\r\na\r\n\r\nb\r\n", "Left out 1 blank row."),
        (
            "name,n\na,1\nTotal:,1\n",
            "The table ends in 1 row of what may be notes or totals. If so, set Footer rows to 1.",
        ),
        ("Ada,1.5\nBo,2\n", "A column is named \"1.5\". If that line is data, set Header row to 0."),
        ("Leeds,9686\nYork,2\n", "A column is named \"9686\". If that line is data, set Header row to 0."),
        ("country,2025,2026\nPeru,1,2\n", ""),
    ];
    for (text, notes) in cases {
        assert_eq!(load(text, Format::Csv).unwrap().notes.join(" "), notes);
    }
}

#[test]
fn a_long_file_is_decoded_whole_when_its_first_accent_comes_late() {
    let text = format!("id,name\n{}{}", "1,plain\n".repeat(30_000), "2,Hélène à Besançon\n".repeat(30_000));
    for bytes in [text.chars().map(|c| c as u8).collect::<Vec<_>>(), text.clone().into_bytes()] {
        assert_eq!(save(&csv(bytes), Format::Csv), format!("\u{feff}{text}"));
    }
}

#[test]
fn padding_and_backslashes_are_read_as_their_writer_meant_until_the_separator_is_set() {
    let cases = [
        ("a,  b\n1, \"x, \"\"y\"\", z\"\n", "x, \"y\", z"),
        ("a,b\n1,\"say \\\"x, y\\\"\"\n", "say \"x, y\""),
        ("a,b\n1,x\\, y\n", "x, y"),
    ];
    for (text, cell) in cases {
        let loaded = load(text, Format::Csv).unwrap();
        assert_eq!(grid(&loaded.table), [["a", "b"], ["1", cell]]);
        assert!(loaded.notes[0].contains("set Separator"), "{:?}", loaded.notes);
        let options = Options { separator: Some(Separator::Comma), header_line: Some(1), ..Options::default() };
        assert!(read::from_bytes(text.as_bytes(), Format::Csv, "source", &options).unwrap().table.columns().len() > 2);
    }
    let untouched = "a,b,c\nC:\\, x,\"D:\\\"\"\"\n";
    assert_eq!(save(&csv(untouched), Format::Csv), untouched);
}

#[test]
fn one_column_of_decimal_commas_is_not_split() {
    assert_eq!(grid(&csv("price\n1,5\n12,25\n3\n")), [["price"], ["1,5"], ["12,25"], ["3"]]);
}

#[test]
fn a_list_that_an_object_wraps_is_offered_as_a_sheet() {
    assert_eq!(grid(&load(r#"{"data": [{"a": 1}, {"a": 2}]}"#, Format::Json).unwrap().table), [["a"], ["1"], ["2"]]);
    let page = r#"{"count": 1, "results": [{"a": 1}]}"#;
    let loaded = load(page, Format::Json).unwrap();
    assert_eq!((loaded.table.columns().len(), loaded.sheets), (2, vec!["results".to_owned()]));
    let options = Options { sheet: Some("results".to_owned()), ..Options::default() };
    assert_eq!(
        grid(&read::from_bytes(page.as_bytes(), Format::Json, "source", &options).unwrap().table),
        [["a"], ["1"]]
    );
}

#[test]
fn quotes_that_enclose_no_cell_are_text_and_any_that_are_lost_are_pointed_out() {
    let table = csv("id\ttext\n1\t\"Fine\" he said\n2\t\"Never closed\n3\t12\" pipe\n");
    assert_eq!(grid(&table)[1..], [["1", "\"Fine\" he said"], ["2", "\"Never closed"], ["3", "12\" pipe"]]);
    let notes = load("id,text\n1,\"a, b\"\n2,\"Fine\" he said\n", Format::Csv).unwrap().notes;
    assert!(notes[0].contains("line 3 goes on after its closing quote"), "{notes:?}");
}

#[test]
fn column_names_are_found_beneath_remarks_over_two_rows_and_above_wider_rows() {
    for (text, names) in [
        ("Exported:,2026-07-02\nname,n\na,1\n", &["name", "n"][..]),
        ("Sales,Acme\nname,Q1,Q2\na,1,2\n", &["name", "Q1", "Q2"]),
        ("# of items,name\n1,a\n", &["# of items", "name"]),
        ("Name:,Team:\nAda,Billing\nBo,Access\n", &["Name:", "Team:"]),
        ("id,\"a;b\"\n1,x;y\n", &["id", "a;b"]),
        ("name,email\nAda,a@example.com,late\nBo,b@example.com,new\n", &["name", "email", "column_3"]),
        (
            "Region,Q1,,Q2,\n,Units,Value,Units,Value\nNorth,1,2,3,4\nSouth,5,6,7,8\n",
            &["Region", "Q1 Units", "Q1 Value", "Q2 Units", "Q2 Value"],
        ),
    ] {
        assert_eq!(grid(&csv(text))[0], names, "{text}");
    }
}

#[test]
fn a_total_is_left_out_only_if_it_adds_up_and_can_be_kept() {
    let text = "name;team;n\na;x;0,1\nb;y;1.000,2\nTotal;;1.000,3\nSource: us;;\n";
    let loaded = load(text, Format::Csv).unwrap();
    assert!(loaded.table.len() == 2 && loaded.notes[0].contains("Left out 2 rows"), "{:?}", loaded.notes);
    assert_eq!(csv(text.replace(",3", ",4")).len(), 4);
    let options = Options { footer_rows: Some(0), ..Options::default() };
    assert_eq!(read::from_bytes(text.as_bytes(), Format::Csv, "source", &options).unwrap().table.len(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_cells_survive_json_csv_and_storage(
        rows in prop::collection::vec(prop::array::uniform2("[a-cé0-9 ,;|\t\"\r\n{}]{0,8}"), 1..12),
    ) {
        let objects = rows.iter().enumerate().map(|(id, [a, b])| serde_json::json!({"id": id.to_string(), "a": a, "b": b}));
        let table = read::from_json(&objects.collect::<serde_json::Value>().to_string(), "source").unwrap();
        prop_assert_eq!(grid(&csv(save(&table, Format::Csv))), grid(&table));

        let picked = table.pick((0..table.len()).rev()).pick((0..table.len()).step_by(2));
        let stored = snapshot::decode(snapshot::encode(&picked).map(|part| part.bytes().into())).unwrap();
        prop_assert_eq!(&grid(&stored)[1], &grid(&table)[table.len()]);
        prop_assert_eq!(grid(&stored), grid(&picked));
        prop_assert_eq!(stored.ids(), picked.ids());
    }
}
