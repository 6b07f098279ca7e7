//! Files beyond the stated limits, read with little memory and processor time to spare.

use serde_json::json;

use crate::desk::*;
use crate::documents::archive;

fn run_capped(desk: &Desk, kind: &str, path: &str) -> Outcome {
    desk.workflow(&[("in", kind, json!({ "path": path })), save("out.json")], &["in>save"]);
    let capped = "ulimit -d 400000 -t 30; exec \"$0\" run flow.json";
    desk.command("bash").args(["-c", capped, ROWMILL]).output().unwrap().into()
}

/// An archive whose one part claims to unpack to `size`.
fn claiming(name: &str, size: u32) -> Vec<u8> {
    let mut bytes = archive(name, &" ".repeat(100_000));
    for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = bytes.windows(4).position(|window| window == signature).unwrap() + offset;
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

fn sparse(desk: &Desk, name: &str, size: u64) {
    std::fs::File::create(desk.path(name)).unwrap().set_len(size).unwrap();
}

#[test]
fn a_table_file_beyond_a_limit_is_refused_with_the_limit() {
    let desk = Desk::bare();
    sparse(&desk, "huge.csv", 3_000_000_000);
    desk.write("bomb.xlsx", claiming("xl/sharedStrings.xml", 4_000_000_000));
    desk.write("liar.xlsx", claiming("xl/sharedStrings.xml", 10));
    desk.write("deep.json", format!("[{{\"a\": {}{}}}]", "[".repeat(1_000_000), "]".repeat(1_000_000)));
    desk.write("long.csv", format!("a,b\n1,2\n3,\"{}", "x".repeat(21_000_000)));
    let cell = r#"<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="99"/>"#;
    let row = format!(r#"<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>"#);
    desk.write("vast.ods", archive("content.xml", &format!("<table:table>{row}</table:table>")));
    let causes = [
        ("vast.ods", "limit of 20,000,000 cells"),
        ("huge.csv", "limit of 2 GB"),
        ("bomb.xlsx", "limit of 1,000 MB"),
        ("liar.xlsx", "damaged"),
        ("deep.json", "limit of 100 levels"),
        ("long.csv", "line 3 is longer than the limit of 20 MB"),
    ];
    for (name, cause) in causes {
        run_capped(&desk, "file.read", name).exits(2).says(&[cause]);
    }
}

#[test]
fn a_document_beyond_a_limit_fails_its_own_row_with_the_limit() {
    let desk = Desk::bare();
    desk.write("bomb.docx", claiming("word/document.xml", 4_000_000_000));
    desk.write("fine.txt", "fine");
    sparse(&desk, "huge.pdf", 3_000_000_000);
    run_capped(&desk, "folder.read", ".").exits(3);
    for (row, status) in desk.json_rows("out.json").iter().zip(["limit of 500 MB", "ok", "limit of 200 MB"]) {
        assert!(row["_status"].as_str().unwrap().contains(status), "{row}");
    }
}
