//! XLSX, XLS and ODS.

use std::io::{Cursor, Write};

use calamine::{Data, Reader, Xlsx};
use rowmill_table::read::{self, Loaded, Options};
use rowmill_table::write::Contents;
use rowmill_table::{Format, Locale, Table, Value};
use rust_xlsxwriter::{ExcelDateTime, Workbook};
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

#[test]
fn what_a_workbook_stored_as_text_calculates_and_goes_back_as_text() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["code", "due", "size", "day"]).unwrap();
    sheet.write_row(1, 0, ["1200", "23/07/2026"]).unwrap().write(1, 2, 5).unwrap();
    let day = ExcelDateTime::from_ymd(2026, 7, 2).unwrap();
    sheet.write_with_format(1, 3, day, &rust_xlsxwriter::Format::new().set_num_format("d/m/yy")).unwrap();
    let table = load(workbook.save_to_buffer().unwrap(), Format::Xlsx).unwrap().table;
    assert_eq!(table.columns()[0].value(0), Value::Int(1200));

    let merged = Table::merge("all", &[table], &[]);
    let cells = Xlsx::new(Cursor::new(written(&merged).0)).unwrap().worksheet_range("Results").unwrap();
    assert_eq!(cells[1][..3], [Data::from("1200"), Data::from("23/07/2026"), Data::Float(5.0)]);
    assert!(matches!(cells[1][3], Data::DateTime(_)));
}

#[test]
fn a_cover_sheet_is_passed_over_for_a_table() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_column(0, 0, ["Read me", "Exported in July"]).unwrap();
    workbook.add_worksheet().write_row(0, 0, ["a", "b"]).unwrap().write_row(1, 0, [1, 2]).unwrap();
    let loaded = load(workbook.save_to_buffer().unwrap(), Format::Xlsx).unwrap();
    assert_eq!(save(&loaded.table, Format::Csv), "a,b\n1,2\n");
    assert!(loaded.notes[0].contains("Read only \"Sheet2\" of 2 sheets"), "{:?}", loaded.notes);
}

#[test]
fn a_misnamed_file_is_read_as_what_it_is() {
    let table = csv("a,b\n1,2\n");
    assert_eq!(grid(&csv(written(&table).0)), grid(&table));
    assert_eq!(grid(&load("a\tb\n1\t2\n", Format::Xls).unwrap().table), grid(&table));
    assert!(load("\n<html><table>", Format::Xls).unwrap_err().to_string().contains("a web page"));
}

/// An XLS file whose one text, which runs over two records, is shown by these cells.
fn xls(cells: impl Iterator<Item = (u16, u16)>) -> Vec<u8> {
    let record = |kind: u16, data: &[u8]| [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat();
    let (begin, end) = (record(0x809, &[[0, 6, 5, 0], [0; 4], [0; 4], [0; 4]].concat()), record(0x0A, &[]));
    let texts = [
        record(0xFC, &[&[0; 8][..], &16_000_u16.to_le_bytes(), &[0], &[b'x'; 8000]].concat()),
        record(0x3C, &[&[0][..], &[b'y'; 8000]].concat()),
    ]
    .concat();
    let start = (begin.len() + 13 + texts.len() + end.len()) as u32;
    let sheet = record(0x85, &[&start.to_le_bytes()[..], &[0, 0, 1, 0, b'S']].concat());
    let cell =
        |(row, column): (u16, u16)| record(0xFD, &[&row.to_le_bytes()[..], &column.to_le_bytes(), &[0; 6]].concat());
    let book = [begin.clone(), sheet, texts, end.clone(), begin, cells.flat_map(cell).collect(), end].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&book).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn a_small_xls_or_ods_file_that_stands_for_a_vast_sheet_is_refused() {
    assert_eq!(
        load(xls([(0, 0), (1, 0)].into_iter()), Format::Xls).unwrap().table.columns()[0].cell(0).text().len(),
        16_000
    );
    let mut ods = zip::ZipWriter::new(Cursor::new(Vec::new()));
    ods.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let row = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="string">"#;
    write!(ods, "{row}<text:p>{}</text:p>", "x".repeat(2000)).unwrap();
    for (bytes, cause) in [
        (xls([(0, 0), (65_535, 400)].into_iter()), "limit of 20,000,000 cells"),
        (xls((0..=u16::MAX).map(|row| (row, 0))), "limit of 1,000 MB"),
        (ods.finish().unwrap().into_inner(), "limit of 1,000 MB"),
    ] {
        let error = load(bytes, Format::Xls).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
