//! Folders of documents.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::desk::*;

fn pdf(content: &str) -> Vec<u8> {
    pdf_of(content, "")
}

/// Two pages with this content, which may draw the picture `/Scan` or the form `/Loop`. That draws itself.
pub fn pdf_of(content: &str, second: &str) -> Vec<u8> {
    let resources = "/Resources <</Font <</F 4 0 R>> /XObject <</Loop 6 0 R /Scan 9 0 R>>>>";
    let objects = [
        "<</Type /Catalog /Pages 2 0 R>>".to_owned(),
        "<</Type /Pages /Kids [3 0 R 7 0 R] /Count 2>>".to_owned(),
        format!("<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 5 0 R {resources}>>"),
        "<</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>".to_owned(),
        format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
        format!("<</Subtype /Form /Length 8 {resources}>>\nstream\n/Loop Do\nendstream"),
        format!("<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 8 0 R {resources}>>"),
        format!("<</Length {}>>\nstream\n{second}\nendstream", second.len()),
        "<</Subtype /Image /Width 3 /Height 1 /Length 3>>\nstream\nTj \nendstream".to_owned(),
    ];
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), "xref\n0 10\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{index}trailer\n<</Size 10 /Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len()).into()
}

pub fn archive(name: &str, content: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default()).unwrap();
    archive.write_all(content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

fn folder(settings: Value) -> (&'static str, &'static str, Value) {
    ("in", "folder.read", settings)
}

#[test]
fn each_document_becomes_a_row_with_its_text() {
    let desk = Desk::bare();
    std::fs::create_dir_all(desk.path("docs/old")).unwrap();
    let body = "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Fish &amp; chips</w:t></w:r>\
        <w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>\
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>a</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>b</w:t></w:r></w:p></w:tc></w:tr></w:tbl>";
    desk.write("docs/a.docx", archive("word/document.xml", &format!("<w:document>{body}</w:document>")));
    desk.write("docs/b.html", "<p>One<script>two()</script>");
    desk.write("docs/c.pdf", pdf("BT /F 12 Tf 70 700 Td (Invoice 1207) Tj ET"));
    desk.write("docs/old/d.md", b"# H\xe9l\xe8ne \xe0 Besan\xe7on");
    desk.write("docs/song.mp3", "");
    desk.write("docs/~$a.docx", "");
    desk.workflow(&[folder(json!({ "path": "docs", "subfolders": true })), save("out.csv")], &["in>save"]);
    desk.run("").exits(0).says(&["Left out 1 file of other kinds: song.mp3"]);
    assert_eq!(desk.column("out.csv", "name"), ["a.docx", "b.html", "c.pdf", "old/d.md"]);
    assert_eq!(desk.column("out.csv", "text"), ["Fish & chips\na\tb", "One", "Invoice 1207", "# Hélène à Besançon"]);
    assert_eq!(desk.column("out.csv", "attachment"), ["", "", "docs/c.pdf", ""]);
}

#[test]
fn an_unreadable_pdf_fails_its_own_row_only() {
    let desk = Desk::new();
    desk.write("cut.pdf", &pdf("")[..100]);
    desk.write("endless.pdf", pdf("/Loop Do"));
    desk.write("fine.txt", "fine");
    desk.write("no-font.pdf", pdf("BT /Absent 12 Tf (x) Tj ET"));
    desk.workflow(
        &[folder(json!({ "path": "." })), prompt("ask", json!({})), save("out.csv")],
        &["in>ask", "ask>save"],
    );
    desk.run("").exits(3);
    let statuses = desk.column("out.csv", "_status");
    let is_unreadable: Vec<_> = statuses.iter().map(|status| status.contains("cannot be read")).collect();
    assert_eq!((is_unreadable, desk.provider.count()), (vec![true, true, false, true], 1), "{statuses:?}");
}

#[test]
fn a_scan_fails_as_having_no_text_unless_it_is_attached() {
    let desk = Desk::new();
    desk.script(|call| call.say("A letter"));
    desk.write("letter.txt", "Dear Ada");
    desk.write("scan.pdf", pdf(""));
    let run = |settings| {
        desk.workflow(
            &[folder(json!({ "path": "." })), prompt("ask", settings), save("out.csv")],
            &["in>ask", "ask>save"],
        );
        desk.run("")
    };
    run(json!({})).exits(3);
    assert!(desk.column("out.csv", "_status")[1].contains("scan.pdf has no text"));
    assert_eq!(desk.provider.count(), 1);
    run(json!({ "attachments": ["attachment"] })).exits(0);
    assert_eq!(desk.provider.count(), 2);
}

#[test]
fn a_scanned_page_among_pages_of_text_fails_its_document_unless_it_is_skipped() {
    let desk = Desk::bare();
    let words = "BT /F 12 Tf 70 700 Td (Contract) Tj ET";
    desk.write("illustrated.pdf", pdf_of(&format!("/Scan Do {words}"), words));
    desk.write("signed.pdf", pdf_of(words, "/Scan Do BT /F 12 Tf 70 70 Td (2) Tj ET"));
    desk.workflow(&[folder(json!({ "path": "." })), save("out.csv")], &["in>save"]);
    desk.run("").exits(3).says(&["1 row failed: signed.pdf has 1 page with a picture and no text: 2."]);
    desk.workflow(&[folder(json!({ "path": ".", "skipScannedPages": true })), save("out.csv")], &["in>save"]);
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "text"), ["Contract\n\nContract", "Contract\n\n2"]);
}
