//! What is sent: templates, modes, Run on, presets and lookups.

use serde_json::{Value, json};

use crate::desk::*;

const ORDERS: &str = "id,First name,price,qty,paid,note\n00123,Zoë,1.00,3,yes,{{ row.id }} {# x\n00124,NA,NA,2,no,\n";

/// What each row of `ORDERS` gives for `template`, or why it failed.
fn rendered(template: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.write("in.csv", ORDERS);
    desk.script(|call| call.say(call.prompt()));
    desk.workflow(
        &[read("in.csv"), prompt("ask", json!({ "prompt": format!("[{template}]") })), save("out.json")],
        &["in>ask", "ask>save"],
    );
    let outcome = desk.run("--var tone=warm --var limit=2");
    assert!(matches!(outcome.code, 0 | 3), "{}", outcome.stderr);
    let rows = desk.json_rows("out.json");
    let text = |row: &Value| {
        row["result"].as_str().map_or(row["_status"].to_string(), |text| text[1..text.len() - 1].to_owned())
    };
    rows.iter().map(text).collect()
}

#[test]
fn cells_are_inserted_as_they_were_written_and_never_run() {
    assert_eq!(
        rendered(r#"{{ row.id }} {{ row["First name"] }} {{ row.price }} {{ row.note }}"#),
        ["00123 Zoë 1.00 {{ row.id }} {# x", "00124 NA NA "]
    );
    assert_eq!(
        rendered("{{ row }}")[1],
        r#"{"id":"00124","First name":"NA","price":"NA","qty":"2","paid":"no","note":""}"#
    );
}

#[test]
fn a_column_is_found_in_another_letter_case() {
    assert_eq!(rendered("{{ row.ID }} {{ row.first_name }}")[0], "00123 Zoë");
}

#[test]
fn the_other_variables_have_their_values() {
    let template = "{{ rowIndex }}/{{ numRows }} {{ variables.tone }} {{ row.qty > variables.limit }} {{ outputs.in.qty }} {{ now.date | length }}";
    assert_eq!(rendered(template), ["0/2 warm true 3 10", "1/2 warm false 2 10"]);
}

#[test]
fn typed_cells_calculate_and_null_makes_no_comparison_true() {
    assert_eq!(
        rendered("{{ row.price * row.qty + 0.1 + 0.2 }}|{{ row.price < 100 }}|{{ row.price != 5 }}"),
        ["3.3|true|true", "|false|false"]
    );
    let template = "{% if row.paid %}y{% endif %}{{ row.paid == 'no' }} {{ row.price is none }} {{ row.price | default('?') }} {{ row.qty in [3] }}";
    assert_eq!(rendered(template), ["yfalse false 1.00 true", "true true ? false"]);
}

#[test]
fn mixing_text_with_a_number_fails_the_row() {
    for template in ["{{ row.id * 2 }}", "{{ row.id > 100 }}"] {
        let failure = &rendered(template)[0];
        assert!(
            failure.contains("failed: ask") && failure.contains("00123") && failure.contains("the number"),
            "{failure}"
        );
    }
}

#[test]
fn the_prompt_is_sent_exactly_as_written_and_nothing_unasked_goes_with_it() {
    let desk = Desk::new();
    desk.texts(["a <b> & \"c\""]);
    desk.flow(json!({ "prompt": "  Say: {{ row.text }}\n" }));
    desk.run("").exits(0);
    let expected = json!({ "model": "small", "messages": [{ "role": "user", "content": "  Say: a <b> & \"c\"\n" }], "max_tokens": 4096 });
    assert_eq!(desk.provider.calls()[0].body, expected);
}

#[test]
fn the_model_instructions_and_temperature_can_be_set() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(
        json!({ "modelId": "mock/org/large", "instructions": "Be brief.", "temperature": 0.5, "maxOutputTokens": 50 }),
    );
    desk.run("").exits(0);
    let call = &desk.provider.calls()[0];
    assert_eq!((call.model(), call.system(), call.prompt()), ("org/large", Some("Be brief."), "ticket 0"));
    assert_eq!((&call.body["temperature"], &call.body["max_tokens"]), (&json!(0.5), &json!(50)));
}

#[test]
fn payload_mode_asks_once_about_the_whole_table() {
    let desk = Desk::new();
    desk.write("in.csv", ORDERS);
    let template =
        "{{ numRows }}:{% for row in rows %} {{ row.price }}{% endfor %} ={{ rows | map(attribute='qty') | sum }}";
    desk.flow(json!({ "mode": "payload", "prompt": template }));
    assert_eq!(desk.run("").exits(0).json()["calls"], 1);
    assert_eq!(desk.read("out.csv"), "result\n2: 1.00 NA =5\n");
}

#[test]
fn a_payload_from_part_of_the_table_is_marked_incomplete() {
    let desk = Desk::new();
    desk.tickets(30);
    desk.flow(json!({ "mode": "payload", "prompt": "{{ numRows }} rows", "runOn": 10 }));
    desk.run("").exits(3);
    assert_eq!(desk.read("out.csv"), "result,_status\n10 rows,incomplete: 10 of 30 rows\n");
}

#[test]
fn lookup_tables_are_read_by_their_nodes_names() {
    let desk = Desk::new();
    desk.tickets(1);
    let teams = ("teams", "table.inline", json!({ "rows": [{ "name": "Billing" }, { "name": "Access" }] }));
    let overview = prompt("overview", json!({ "mode": "payload", "prompt": "{{ numRows }} in all" }));
    let template =
        "{{ lookups.teams | map(attribute='name') | join('/') }} {{ lookups.teams[1] }} {{ outputs.overview.result }}";
    let nodes = [read("in.csv"), teams, overview, prompt("ask", json!({ "prompt": template })), save("out.csv")];
    desk.workflow(&nodes, &["in>ask", "in>overview", "teams>ask.lookups", "overview>ask.lookups", "ask>save"]);
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "result"), [r#"Billing/Access {"name":"Access"} 1 in all"#]);
}

#[test]
fn no_row_is_asked_about_without_its_lookup_table() {
    let desk = Desk::new();
    desk.tickets(3);
    let overview = prompt("overview", json!({ "mode": "payload", "prompt": "{{ rows }}", "runOn": "test" }));
    let nodes = [read("in.csv"), overview, prompt("ask", json!({ "prompt": "{{ lookups.overview }} {{ row.text }}" }))];
    desk.workflow(&nodes, &["in>ask", "in>overview", "overview>ask.lookups"]);
    assert_eq!(desk.run("").exits(3).says(&["lookup table from overview"]).json()["calls"], 0);
}

#[test]
fn run_on_limits_the_calls_and_keeps_every_row() {
    let desk = Desk::new();
    desk.tickets(25);
    for (run_on, options, calls, not_run) in
        [(json!(null), "", 0, 25), (json!(10), "", 10, 15), (json!(10), "--run-on 12", 2, 13)]
    {
        desk.flow(json!({ "runOn": run_on }));
        let report = desk.run(options).exits(3).json();
        assert_eq!(
            (&report["status"], &report["calls"], &report["nodes"]["ask"]["notRun"]),
            (&json!("incomplete"), &json!(calls), &json!(not_run))
        );
        assert_eq!(desk.column("out.csv", "_status"), [vec!["ok"; 25 - not_run], vec!["not run"; not_run]].concat());
    }
    assert_eq!(desk.run("--run-on all").exits(0).json()["calls"], 13);
}

#[test]
fn a_test_asks_about_ten_rows_prints_them_and_writes_nothing() {
    let desk = Desk::new();
    desk.tickets(25);
    desk.flow(json!({ "runOn": "test" }));
    let outcome = desk.rowmill("run flow.json --test").exits(0).says(&["Would write 10 rows"]);
    assert_eq!(rows_of(&outcome.stdout)[9]["result"], "ticket 9");
    assert_eq!((desk.provider.count(), desk.path("out.csv").exists()), (10, false));
}

#[test]
fn a_new_column_never_overwrites_an_old_one() {
    let desk = Desk::new();
    desk.write("in.csv", "text,result\nhello,mine\n");
    let second = prompt("more", json!({ "prompt": "{{ outputs.ask.result }}!", "outputPrefix": "draft" }));
    desk.workflow(&[read("in.csv"), prompt("ask", json!({})), second], &["in>ask", "ask>more"]);
    assert_eq!(
        desk.rowmill("run flow.json").exits(0).stdout,
        "text,result,ask_result,draft_result\nhello,mine,hello,hello!\n"
    );
}

#[test]
fn an_empty_prompt_or_table_makes_no_call() {
    let desk = Desk::new();
    desk.texts([""]);
    desk.flow(json!({}));
    desk.run("--output save=out.json").exits(0);
    assert!(desk.read("out.json").contains(r#""result":null"#));
    desk.tickets(0);
    desk.run("").exits(0);
    assert_eq!((desk.read("out.csv").as_str(), desk.provider.count()), ("id,text,result\n", 0));
}

#[test]
fn a_typed_cell_can_be_sliced_split_and_formatted_and_nested_numbers_keep_their_digits() {
    assert_eq!(
        rendered("{{ row.price[:2] }} {{ row.price | split('.') | last }} {{ '%.1f' | format(row.qty) }}")[0],
        "1. 00 3.0"
    );
    assert!(rendered("{{ row.id in [123, 124] }}")[0].contains("cannot be compared"));

    let desk = Desk::new();
    desk.write("in.json", r#"[{"j": {"price": 1.10, "ids": [12345678901234567890123]}}]"#);
    desk.workflow(
        &[read("in.json"), prompt("ask", json!({ "prompt": "{{ row.j }} {{ row.j.price * 2 }}" }))],
        &["in>ask"],
    );
    desk.run("").exits(0);
    assert_eq!(desk.provider.calls()[0].prompt(), r#"{"price":1.10,"ids":[12345678901234567890123]} 2.2"#);
}
