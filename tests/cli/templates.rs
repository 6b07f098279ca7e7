//! Every template in the gallery, run on its sample data.

use std::path::{Path, PathBuf};

use scripted_provider::{Call, Response, Site};
use serde_json::{Value, json};

use crate::built_in::with_built_in_model;
use crate::desk::*;

pub fn template(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../workflows").join(name)
}

/// Copies a template and its data to the desk, as `flow.json`.
fn open(desk: Desk, id: &str) -> Desk {
    desk.write("flow.json", std::fs::read(template(&format!("{id}.json"))).unwrap());
    Outcome::from(desk.command("cp").arg("-r").arg(template(id)).arg(".").output().unwrap()).exits(0);
    desk.script(Call::about_samples);
    desk
}

/// Runs the open template, and reads the workbook that it writes.
fn deliver(desk: &Desk, workbook: &str) -> Value {
    desk.run("--trust").exits(0);
    sheets_of(desk, workbook)
}

fn sheets_of(desk: &Desk, workbook: &str) -> Value {
    let reader = desk.command("/usr/bin/python3").arg(template("../tests/read_workbook.py")).arg(workbook).output();
    Outcome::from(reader.unwrap()).exits(0).json()
}

/// These cells of each of a sheet's rows, as a line.
#[track_caller]
fn lines(sheet: &Value, columns: &[&str]) -> Vec<String> {
    let text = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    let line = |row: &Value| columns.iter().map(|name| text(&row[name])).collect::<Vec<_>>().join(" | ");
    sheet["rows"].as_array().expect("there is such a sheet").iter().map(line).collect()
}

/// Gives back the text whole, behind the name of the language that was asked for.
fn translator(call: &Call) -> Response {
    if !call.system().is_some_and(|system| system.starts_with("Translate")) {
        return call.echo();
    }
    let language =
        ["German", "French"].into_iter().find(|name| call.body.to_string().contains(name)).unwrap_or("English");
    let translation = format!("{language}: {}", call.prompt().lines().nth(2).unwrap());
    call.say(&json!({ "detectedSourceLanguage": "English", "translatedText": translation }).to_string())
}

#[test]
fn every_template_has_a_test() {
    for entry in rowmill_engine::templates() {
        let tests = concat!(include_str!("templates.rs"), include_str!("../engine/triggers/template.rs"));
        assert!(tests.contains(&format!("\"{}", entry.id)), "{} has none", entry.id);
    }
}

#[test]
fn the_first_template_runs_with_no_key_and_costs_nothing() {
    let desk = with_built_in_model();
    let command = format!("run {}", template("sort-tickets.json").display());
    let rows = rows_of(&desk.rowmill(&command).exits(0).says(&["$0"]).stdout);
    let categories: Vec<_> = rows.iter().map(|row| row["category"].as_str()).collect();
    assert_eq!((&categories[..4], categories[19]), (&["Billing", "Access", "Delivery", "Fault"][..], ""));
    assert_eq!(desk.rowmill(&format!("{command} --json")).json()["reused"], 20);
}

#[test]
fn survey_answers_are_counted_by_theme_and_charted_with_a_provider_or_without() {
    for desk in [Desk::new(), with_built_in_model()] {
        let book = deliver(&open(desk, "code-survey"), "survey-themes.xlsx");
        let themes = &book["Themes, largest first"];
        assert_eq!(
            lines(themes, &["theme", "answers"]),
            ["Price | 7", "Crowding | 6", "Classes | 4", "Staff | 3", "Cleanliness | 3", "No answer | 1"]
        );
        assert_eq!(themes["charts"], json!(["$B$2:$B$7"]));
        assert_eq!(
            lines(&book["Coded answers"], &["respondent", "theme"])[17..19],
            ["R018 | No answer", "R019 | Crowding"]
        );
    }
}

#[test]
fn expenses_are_booked_to_the_accounts_of_a_second_file_and_totalled() {
    let book = deliver(&open(with_built_in_model(), "sort-expenses"), "expenses-by-account.xlsx");
    assert_eq!(
        lines(&book["Totals by account"], &["account", "total"]),
        ["Lodging | 323", "Travel | 268.4", "Meals | 180", "Software | 171.99", "Office supplies | 42.35"]
    );
    assert_eq!(lines(&book["Booked expenses"], &["account"]).len(), 14);
}

#[test]
fn contacts_are_tidied_and_kept_once_and_those_with_no_sound_email_are_all_set_aside() {
    let book = deliver(&open(Desk::bare(), "clean-contacts"), "clean-contacts.xlsx");
    let kept = lines(&book["Contacts, once each"], &["name", "email", "phone", "postcode"]);
    assert_eq!((kept.len(), &*kept[0]), (7, "Priya Nair | priya.nair@alder.example.com | 02079460101 | EC1A 1AA"));
    assert_eq!(lines(&book["To check by hand"], &["name"]), ["Ada Lindqvist", "Inês Duarte", "Owen Reid"]);
}

#[test]
fn paid_orders_are_priced_and_totalled_by_month() {
    let book = deliver(&open(Desk::bare(), "report-sales"), "sales-report.xlsx");
    let months = lines(&book["Totals by month"], &["month", "orders", "revenue", "margin"]);
    assert_eq!((months.len(), &*months[0]), (6, "Jan 2026 | 6 | 349.3 | 201.5"));
    assert_eq!(book["Totals by month"]["charts"], json!(["$C$2:$C$7", "$D$2:$D$7"]));
    assert_eq!(lines(&book["Orders with margin"], &["status"]), ["paid"; 33]);
}

#[test]
fn price_lists_in_two_spellings_are_compared() {
    let book = deliver(&open(Desk::bare(), "compare-prices"), "price-changes.xlsx");
    assert_eq!(
        lines(&book["Changed prices"], &["code", "change %"]),
        ["0114 | 30", "0102 | -4", "0107 | 10", "0125 | 4"]
    );
    assert_eq!(lines(&book["New items"], &["code"]), ["0140", "0142"]);
    assert_eq!(lines(&book["Items that have gone"], &["code"]), ["0131"]);
}

#[test]
fn invoices_are_read_from_their_pdfs_and_each_way_of_missing_the_ledger_is_found() {
    let book = deliver(&open(Desk::new(), "reconcile-invoices"), "reconciliation.xlsx");
    assert_eq!(
        lines(&book["Checked invoices"], &["invoice", "verdict", "difference"]),
        [
            "AP-10442 | Agrees | 0",
            "BC/0318 | Agrees | 0",
            "CC-77120 | Agrees | 0",
            "2026-041 | Amounts differ | -27",
            "EC-5531 | Not in the ledger | null",
            "FP-00917 | Agrees | 0"
        ]
    );
    assert_eq!(lines(&book["Entries with no invoice"], &["entry", "reference"]), ["00893 | GW-2209"]);
}

#[test]
fn urgent_tickets_go_to_a_person_and_only_the_others_get_a_draft_from_the_policies() {
    let desk = open(Desk::new(), "triage-tickets");
    let book = deliver(&desk, "triaged-tickets.xlsx");
    assert_eq!(
        lines(&book["Urgent, by team"], &["ticket", "team"]),
        ["T-2042 | Account", "T-2049 | Billing", "T-2046 | Returns"]
    );
    let drafts = &book["Draft replies"];
    assert!(lines(drafts, &["reply"])[0].ends_with("Can you put that right?"));
    let with_policies = desk.provider.calls().iter().filter(|call| call.prompt().contains("within 30 days")).count();
    assert_eq!((lines(drafts, &["ticket"]).len(), with_policies), (7, 7));
}

#[test]
fn from_a_fresh_library_each_question_is_answered_from_the_policy_that_covers_it() {
    let desk = Desk::new();
    crate::model_cache::share_models_with(&desk.home());
    desk.script(Call::about_samples);
    desk.rowmill(&format!("template {}", "answer-from-policies")).exits(0);
    Outcome::from(desk.command(ROWMILL).args(["run", "Answer questions from policies"]).output().unwrap()).exits(0);

    let workbook = desk.home().join("samples/answer-from-policies/policy-answers.xlsx");
    let answers = lines(&sheets_of(&desk, workbook.to_str().unwrap())["Answers"], &["covered", "sources"]);
    let sections =
        ["Carrying leave", "Hotels", "stolen devices", "another country", "Gifts", "Parental", "Lost receipts"];
    for (answer, section) in answers.iter().zip(sections) {
        assert!(answer.starts_with("true") && answer.contains(section), "{section}: {answer}");
    }
    assert!(answers[7].starts_with("false"));
    assert!(desk.provider.calls().iter().any(|call| call.prompt().contains("£190 in London")));
}

#[test]
fn the_sample_companies_are_enriched_from_saved_pages_and_any_other_from_its_website() {
    let desk = open(Desk::new(), "enrich-companies");
    let site = Site::start(|visit| {
        Response::raw(
            if visit.target == "/" { 200 } else { 404 },
            "<h1>Eider</h1><p>Chilled haulage for food producers.</p>",
        )
        .header("content-type", "text/html")
    });
    // The template's own grant is for public sites, which this computer is not.
    desk.write(
        "flow.json",
        desk.read("flow.json").replace(r#""publicSites": true"#, &format!(r#""hosts": ["{}"]"#, site.host)),
    );
    let list = "enrich-companies/companies.csv";
    desk.write(list, format!("{}Eider North,{},Tom\n", desk.read(list), site.url));

    let book = deliver(&desk, "enriched-companies.xlsx");
    let companies = lines(&book["Enriched companies"], &["company", "industry", "city", "hiring"]);
    assert_eq!(
        companies[5..],
        ["Fable & Finch | Services | null | false", "Eider North | Logistics | Rotterdam | true"]
    );
    assert_eq!(site.count(), 1);

    desk.write(list, format!("{}Gone,{}/gone,Tom\n", desk.read(list), site.url));
    desk.run("--trust").exits(3);
    let book = sheets_of(&desk, "enriched-companies.partial.xlsx");
    let last = &lines(&book["Enriched companies"], &["company", "_status"])[7];
    assert!(last.starts_with("Gone | failed") && last.contains("404"), "{last}");
}

#[test]
fn a_catalogue_gets_a_column_for_each_language_and_only_a_new_product_is_paid_for_again() {
    let desk = open(Desk::new(), "translate-catalogue");
    desk.script(translator);
    desk.run("").exits(0);
    let list = "translate-catalogue/catalogue.csv";
    desk.write(list, desk.read(list) + "00440,Cap,A warm cap.,9.00\n");
    let book = deliver(&desk, "translated-catalogue.xlsx");
    let products = lines(&book["Translated catalogue"], &["sku", "German", "French"]);
    assert_eq!((&*products[6], desk.provider.count()), ("00440 | German: A warm cap. | French: A warm cap.", 14));
}

#[test]
fn reviews_are_digested_with_one_call_for_each_product() {
    let desk = open(Desk::new(), "digest-reviews");
    let digest = &deliver(&desk, "review-digest.xlsx")["Review digest"];
    assert_eq!(
        lines(digest, &["product", "stars"]),
        ["Tarn flask | 3.5", "Glim head torch | 2.75", "Fellside 28 rucksack | 4.5"]
    );
    assert!(lines(digest, &["fix_first"])[1].contains("Sent it back"));
    assert_eq!(desk.provider.count(), 3);
}

#[test]
fn the_template_with_every_ai_kind_gives_back_every_ticket() {
    let desk = Desk::new();
    desk.script(translator);
    let path = template("handle-tickets.json");
    let rows = rows_of(&desk.rowmill(&format!("run {}", path.display())).exits(0).stdout);
    let tickets = rows_of(&std::fs::read_to_string(template("handle-tickets/tickets.csv")).unwrap());
    assert!(
        rows.len() == tickets.len()
            && rows
                .iter()
                .zip(&tickets)
                .all(|(row, ticket)| row["translatedText"] == format!("English: {}", ticket["text"]))
    );
    for column in
        ["summary", "category", "sentiment", "order", "answer", "team_routing", "branch", "reply_result", "idea_result"]
    {
        assert!(rows.iter().any(|row| !row[column].is_empty()), "{column} is empty");
    }
    let (kinds, text) = (desk.rowmill("nodes --json").json(), std::fs::read_to_string(path).unwrap());
    assert!(
        kinds
            .as_array()
            .unwrap()
            .iter()
            .filter(|kind| kind["schema"]["properties"]["economy"].is_object())
            .all(|kind| text.contains(&kind["kind"].to_string()))
    );
}

#[test]
fn a_template_is_added_and_run_with_no_checkout_at_hand() {
    let desk = Desk::bare();
    assert!(desk.rowmill("template").exits(0).stdout.contains("clean-contacts"));
    desk.rowmill("template clean-contact").exits(2).says(&["clean-contacts"]);
    let name = desk.rowmill("template clean-contacts --json").exits(0).json()["name"].clone();
    Outcome::from(desk.command(ROWMILL).args(["run", name.as_str().unwrap()]).output().unwrap()).exits(0);
}

#[test]
fn refunds_that_the_brain_doubts_wait_for_approval_and_join_the_others() {
    let desk = open(Desk::new(), "audit-refunds");
    assert_eq!(desk.run("--trust").exits(4).json()["inInbox"], 3);
    let trace = desk.rowmill("runs 1 --steps 1").exits(0).stdout;
    assert!(trace.contains("\"item\":\"Mug\"") && trace.contains("[{\"total\":19"), "{trace}");
    desk.rowmill("inbox edit 1 1 refund 58").exits(0);
    desk.rowmill("inbox approve 1 1");
    desk.rowmill("inbox reject 1 --rest").exits(0);
    assert_eq!(
        lines(&sheets_of(&desk, "refunds-to-pay.xlsx")["Refunds"], &["id", "refund", "stopReason"]),
        ["R1 | 19 | done", "R2 | 42 | done", "R3 | 58 | neededEffect", "R5 | 12 | done"]
    );
}

#[test]
fn replies_get_their_contacts_tagged_or_unsubscribed_and_tasks_opened() {
    let desk = open(Desk::new(), "handle-replies");
    desk.run("--trust --test").exits(0).says(&["Would add the tag \"interested\" to ines@example.com"]);
    let book = deliver(&desk, "replies-handled.xlsx");
    assert_eq!(book.as_object().unwrap().values().map(|sheet| lines(sheet, &["id"]).len()).collect::<Vec<_>>(), [4, 1]);
    assert_eq!(desk.records("contacts", "tags"), ["interested", "not interested", "later", "", ""]);
    assert_eq!(desk.records("contacts --where unsubscribed=yes", "name"), ["Tom Okafor"]);
    assert_eq!(desk.records("tasks --status open", "contact").len(), 2);
}
