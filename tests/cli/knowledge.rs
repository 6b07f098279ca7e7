//! Keeping knowledge bases, and searching them.

use serde_json::{Value, json};

use crate::desk::*;
use crate::documents::pdf_of;
use crate::model_cache::share_models_with;

pub const OFFICE: &str = "# Office\n## Pets\nAnimals must stay at home.\n## Parking\nBook a space with form PK-7.\n";
pub const MONEY: &str = "# Money\n## Refunds\nWe pay back within 30 days.\n## Wages\nSalaries arrive on the 25th.\n";

/// With a provider, and the base `docs` made from the folder of that name.
pub fn with_base() -> Desk {
    let desk = Desk::new();
    share_models_with(&desk.home());
    std::fs::create_dir_all(desk.path("docs/hr")).unwrap();
    desk.write("docs/office.md", OFFICE);
    desk.write("docs/hr/money.md", MONEY);
    desk.rowmill("knowledge add docs docs").exits(0).says(&["2 files read", "4 of 4 passages embedded"]);
    desk
}

/// The sections that each query finds.
fn search(desk: &Desk, queries: &[&str], options: &str) -> Vec<Vec<String>> {
    let mut command = desk.command(ROWMILL);
    command.args(["knowledge", "search", "docs", "--json"]).args(options.split_whitespace()).arg("--").args(queries);
    let sections = |report: &Value| {
        report["passages"].as_array().unwrap().iter().map(|hit| hit["section"].as_str().unwrap().to_owned()).collect()
    };
    Outcome::from(command.output().unwrap()).exits(0).json().as_array().unwrap().iter().map(sections).collect()
}

/// How many files an update read and removed, and how many passages it embedded.
fn update(desk: &Desk) -> Value {
    let report = desk.rowmill("knowledge update docs --json").json();
    json!([report["read"], report["removed"], report["embedded"]])
}

fn count(desk: &Desk, table: &str) -> i64 {
    desk.database().query_one(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}

#[test]
fn a_passage_is_found_by_its_words_or_by_its_meaning_and_its_keywords_are_picked_out() {
    let desk = with_base();
    let queries = ["Can I bring my dog?", "pk-7", "booking spaces"];
    assert_eq!(search(&desk, &queries, "--passages 1"), [["Pets"], ["Parking"], ["Parking"]]);
    assert_eq!(search(&desk, &queries, "--only keyword"), [vec![], vec!["Parking"], vec!["Parking"]]);
    let hit = &desk.rowmill("knowledge search docs salary --json").json()[0]["passages"][0];
    assert_eq!(
        (&hit["file"], &hit["stretches"]),
        (&json!("hr/money.md"), &json!(["", "Salaries", " arrive on the 25th."]))
    );
}

#[test]
fn a_query_is_text_whatever_it_holds() {
    let (desk, mut random) = (with_base(), fastrand::Rng::with_seed(5));
    let bits = [
        "\"", "'", "*", "(", ")", " NOT ", " NEAR(", "text:", "-", "^", "{", "\u{301}", "İ", "猫", "🐕", " ", "\n", "²",
    ];
    let mut noise = || String::from_iter((0..random.usize(..8)).map(|_| bits[random.usize(..bits.len())]));
    let mut queries = Vec::from_iter((0..60).map(|_| format!("{} salaries {}", noise(), noise())));
    queries.push(format!("{} salaries", "and so on ".repeat(12_000)));
    let queries = Vec::from_iter(queries.iter().map(String::as_str));
    assert!(search(&desk, &queries, "--only keyword").iter().all(|found| found == &["Wages"]));
    assert_eq!(Vec::from_iter(search(&desk, &[" ", "\"", queries[60]], "").iter().map(Vec::len)), [0, 4, 4]);
}

#[test]
fn an_update_reads_only_changed_files_and_embeds_only_new_passages() {
    let desk = with_base();
    assert_eq!(update(&desk), json!([0, 0, 0]));
    desk.write("docs/office.md", OFFICE.replace("PK-7", "ZZ-10"));
    desk.rowmill("knowledge search docs pets").exits(0).says(&["have changed"]);
    assert_eq!(update(&desk), json!([1, 0, 1]));
    assert_eq!(search(&desk, &["PK", "ZZ"], "--only keyword"), [vec![], vec!["Parking"]]);

    std::fs::rename(desk.path("docs/office.md"), desk.path("docs/hr/site.md")).unwrap();
    assert_eq!(update(&desk), json!([1, 1, 0]));
    std::fs::remove_file(desk.path("docs/hr/money.md")).unwrap();
    assert_eq!(update(&desk), json!([0, 1, 0]));
    assert_eq!((search(&desk, &["salaries"], "")[0].len(), count(&desk, "passage_vectors")), (2, 2));
}

#[test]
fn a_folder_that_is_away_for_a_while_is_listed_and_need_not_be_embedded_again() {
    let desk = with_base();
    std::fs::rename(desk.path("docs"), desk.path("away")).unwrap();
    desk.rowmill("knowledge update").exits(3).says(&["docs: It is no longer there."]);
    assert!(search(&desk, &["pets"], "")[0].is_empty());
    std::fs::rename(desk.path("away"), desk.path("docs")).unwrap();
    assert_eq!(update(&desk)[2], 0);
    assert_eq!(search(&desk, &["pets"], "")[0][0], "Pets");
}

#[test]
fn every_file_that_is_not_searched_in_full_is_listed_with_its_cause() {
    let (desk, words) = (with_base(), "BT /F 12 Tf 70 700 Td (Invoice 1207) Tj ET");
    desk.write("docs/half.pdf", pdf_of(words, "/Scan Do"));
    desk.write("docs/scan.pdf", pdf_of("/Scan Do", "/Scan Do"));
    desk.write("docs/broken.docx", "not a zip");
    desk.write("docs/blank.txt", " \n");
    desk.write("docs/rates.xlsx", "");
    desk.rowmill("knowledge update docs").exits(3).says(&[
        "half.pdf: It has 1 page with a picture and no text: 2.",
        "scan.pdf: It has no text.",
        "broken.docx: It cannot be read",
        "blank.txt: It is empty.",
        "rates.xlsx: It is not a text",
    ]);
    let files = desk.rowmill("knowledge list docs --json").json();
    let states = Vec::from_iter(files["files"].as_array().unwrap().iter().map(|file| file["state"].as_str().unwrap()));
    assert_eq!(states, ["leftOut", "leftOut", "partial", "leftOut", "leftOut", "indexed", "indexed"]);
    assert!(desk.rowmill("knowledge search docs 1207 --passages 1").stdout.starts_with("[half.pdf]"));
}

#[test]
fn an_update_that_is_killed_goes_on_from_where_it_was() {
    let desk = with_base();
    desk.write("docs/long.md", String::from_iter((0..400).map(|rule| format!("# Rule {rule}\nKeep it.\n"))));
    let mut first = desk.spawn("knowledge update docs");
    wait_until(|| count(&desk, "passage_vectors") > 4);
    first.kill().unwrap();
    first.wait().unwrap();
    let kept = count(&desk, "passage_vectors") - 4;
    assert!([4, 404].contains(&count(&desk, "passages")));
    assert_eq!((update(&desk)[2].clone(), count(&desk, "passages")), (json!(400 - kept), 404));
}

#[test]
fn bases_are_kept_apart_and_a_deleted_one_leaves_nothing() {
    let desk = with_base();
    desk.write("other.txt", "Dogs are welcome.");
    desk.rowmill("knowledge add other other.txt missing.txt").exits(2).says(&["missing.txt"]);
    desk.rowmill("knowledge list other").exits(2).says(&["no knowledge base"]);
    desk.rowmill("knowledge add other other.txt docs/office.md docs").exits(0).says(&["3 files read"]);
    assert!(search(&desk, &["dogs"], "--only keyword")[0].is_empty());
    desk.rowmill("knowledge rename other DOCS").exits(2).says(&["already"]);
    desk.rowmill("knowledge remove other docs/hr/money.md").exits(2).says(&["was not added"]);
    desk.rowmill("knowledge remove other docs").exits(0);
    assert_eq!(desk.rowmill("knowledge --json").json()[1]["passages"], 3);

    for name in ["other", "docs"] {
        desk.rowmill(&format!("knowledge remove {name}")).exits(0);
    }
    let words = "sqlite_schema WHERE name LIKE 'passage_words%'";
    for table in ["knowledge_sources", "knowledge_files", "passages", "passage_vectors", words] {
        assert_eq!(count(&desk, table), 0, "{table}");
    }
    assert_eq!(desk.read("docs/office.md"), OFFICE);
}
