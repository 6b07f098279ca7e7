//! XLSX, XLS and ODS.

use rowmill_table::read::{self, Loaded, Options};
use rowmill_table::write::Contents;
use rowmill_table::{Format, Locale, Table, Value};
use rust_xlsxwriter::Workbook;
use serde_json::Value as Json;

use crate::{csv, grid, load, public, save};

fn sheet_of(bytes: &[u8], sheet: &str) -> Result<Loaded, read::Error> {
    read::from_bytes(bytes, Format::Xlsx, "source", &Options { sheet: Some(sheet.to_owned()), ..Options::default() })
}

fn written(table: &Table) -> (Vec<u8>, Vec<String>) {
    let mut bytes = Vec::new();
    let notes = Contents::of(table).write(Format::Xlsx, &mut bytes).unwrap().notes;
    (bytes, notes)
}

#[test]
fn public_workbooks_give_their_expected_cells() {
    let Some((folder, expected)) = public("xlsx") else { return };
    let number = |value: &Json| value.as_u64().unwrap_or(0) as usize;
    for (name, file) in expected["files"].as_object().unwrap() {
        for sheet in file["sheets"].as_array().unwrap().iter().filter(|sheet| sheet["row_count"] != 0) {
            let options = Options { sheet: sheet["name"].as_str().map(str::to_owned), ..Options::default() };
            let Loaded { table, layout, .. } = read::from_path(&folder.join(name), "source", &options).unwrap();
            let header =
                sheet["header_row"].as_u64().map_or("no column names".to_owned(), |row| format!("on row {row}"));
            assert!(layout.as_ref().unwrap().ends_with(&header), "{name}: {layout:?}");
            assert_eq!(table.len(), number(&sheet["row_count"]) + number(&sheet["footer_rows"]), "{name}");
            // A header merged over two rows leaves a blank row beneath it.
            let above = number(&sheet["header_row"]) + usize::from(name == "merged_range.xlsx");
            for cell in sheet["cells"].as_array().unwrap().iter().filter(|cell| cell["type"] != "empty") {
                let (letter, row) = cell["ref"].as_str().unwrap().split_at(1);
                let place = usize::from(letter.as_bytes()[0] - b'A');
                let named = sheet["columns"][place].as_str().filter(|_| name == "merged_range.xlsx");
                let column = named.map_or_else(|| &table.columns()[place], |name| table.column(name).unwrap());
                let text = cell["value"].as_str().map_or(cell["value"].to_string(), str::to_owned);
                assert_eq!(column.cell(row.parse::<usize>().unwrap() - above - 1).text(), text, "{name}: {cell}");
            }
        }
    }
}

#[test]
fn a_table_is_found_past_an_empty_sheet_a_title_and_a_margin_and_keeps_its_padded_codes() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap();
    let sheet = workbook.add_worksheet().set_name("Data").unwrap();
    sheet.write(0, 2, "Customers").unwrap().write_row(2, 2, ["zip", "owed", "name"]).unwrap();
    sheet.write_with_format(3, 2, 501, &rust_xlsxwriter::Format::new().set_num_format("00000")).unwrap();
    sheet.write(3, 3, 1047924.385).unwrap().write(3, 4, "Ada").unwrap();
    let bytes = workbook.save_to_buffer().unwrap();

    let options = Options { locale: Some(Locale::Germany), ..Options::default() };
    let loaded = read::from_bytes(&bytes, Format::Xlsx, "source", &options).unwrap();
    assert_eq!(save(&loaded.table, Format::Csv), "zip,owed,name\n00501,1047924.385,Ada\n");
    assert_eq!(loaded.table.columns()[1].value(0), Value::Float(1047924.385));
    assert_eq!(loaded.sheets, ["Cover", "Data"]);
    assert!(sheet_of(&bytes, "Cover").unwrap_err().to_string().contains("is empty"));
    assert_eq!(sheet_of(&bytes, "Nope").unwrap_err().sheets(), ["Cover", "Data"]);
}

#[test]
fn a_stray_cell_in_the_far_corner_of_a_sheet_is_kept() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["a", "b"]).unwrap().write_row(1, 0, [1, 2]).unwrap();
    sheet.write(1_048_575, 16_383, "stray").unwrap();
    let table = load(workbook.save_to_buffer().unwrap(), Format::Xlsx).unwrap().table;
    assert_eq!(save(&table, Format::Csv), "a,b,column_3\n1,2,\n,,stray\n");
}

#[test]
fn a_workbook_cut_short_is_refused_with_the_cure() {
    let (bytes, _) = written(&csv("a\n1\n"));
    let error = load(&bytes[..bytes.len() / 2], Format::Xlsx).unwrap_err().to_string();
    assert!(error.contains("damaged") && error.contains("save it again"), "{error}");
}

#[test]
fn text_over_the_cell_limit_goes_on_in_the_next_column() {
    let long = "é😀".repeat(12_000);
    let (bytes, notes) = written(&csv(format!("text,n\n{long},1\nshort,2\n")));
    assert!(notes[0].contains("\"text\" is over Excel's limit of 32,767"), "{notes:?}");
    let rows = grid(&load(bytes, Format::Xlsx).unwrap().table);
    assert_eq!(rows[0], ["text", "text (2)", "n"]);
    assert_eq!(rows[1][..2].concat(), long);
    assert!(rows[1][0].encode_utf16().count() <= 32_767);
}

#[test]
fn rows_over_the_sheet_limit_go_on_in_the_next_sheet() {
    // Empty cells cost nothing to write, so only the last two rows hold anything.
    let (bytes, notes) = written(
        &load(r#"[{}, {"a": "last"}, {"a": "next"}]"#, Format::Json)
            .unwrap()
            .table
            .pick([0].repeat(1_048_574).into_iter().chain([1, 2])),
    );
    assert!(notes[0].contains("from row 1,048,576 they go on in the sheet \"Results_2\""), "{notes:?}");
    assert_eq!(grid(&sheet_of(&bytes, "Results_2").unwrap().table), [["a"], ["next"]]);
}
