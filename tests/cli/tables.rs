//! Formulas, and the steps that reshape a table.

use scripted_provider::{Call, Response};
use serde_json::{Value, json};

use crate::desk::*;

/// Puts `csv` through one node, and prints its rows.
fn through(csv: &str, kind: &str, settings: Value) -> Outcome {
    let desk = Desk::bare();
    desk.write("in.csv", csv);
    desk.workflow(&[read("in.csv"), ("it", kind, settings)], &["in>it"]);
    desk.rowmill("run flow.json")
}

fn formula(csv: &str, formula: &str) -> Outcome {
    through(csv, "table.columns", json!({ "set": { "result": formula } }))
}

fn results(outcome: Outcome) -> Vec<String> {
    rows_of(outcome.stdout.trim_start_matches('\u{feff}')).into_iter().map(|row| row["result"].clone()).collect()
}

fn fail_ticket_1(call: &Call) -> Response {
    if call.prompt() == "ticket 1" { Response::error(400, "bad", "No.") } else { call.echo() }
}

#[test]
fn a_calculated_column_can_be_charted_and_one_that_turns_out_to_be_text_is_pointed_out() {
    let desk = Desk::bare();
    desk.write("in.csv", "name,n\nAda,2\n");
    let twice = ("it", "table.columns", json!({ "set": { "twice": "row.n * 2", "text": "row.name" } }));
    let chart = ("chart", "file.write", json!({ "path": "out.xlsx", "chartValues": ["twice", "text"] }));
    desk.workflow(&[read("in.csv"), twice, save("out.csv"), chart], &["in>it", "it>save", "it>chart"]);
    let report = desk.run("").exits(0).json();
    assert_eq!(desk.column("out.csv", "twice"), ["4"]);
    assert_eq!(report["nodes"]["chart"]["notes"][0], "\"text\" is not a column of numbers, so it cannot be drawn.");
}

#[test]
fn the_shared_totals_example_runs_as_it_is() {
    let Some(examples) = shared("examples") else { return };
    let desk = Desk::bare();
    desk.rowmill(&format!("run {}/totals.json --output save=out.csv", examples.display())).exits(0);
    assert_eq!(desk.read("out.csv"), "customer,sum_total\nAcme,1000\nBirch,600\n");
}

#[test]
fn every_functions_example_gives_what_it_says() {
    let set: Value = rowmill_engine::functions().map(|function| (function.name(), function.example)).collect();
    let row = rows_of(
        through("x\n1\n", "table.columns", json!({ "set": set })).exits(0).stdout.trim_start_matches('\u{feff}'),
    )
    .remove(0);
    for function in rowmill_engine::functions() {
        assert_eq!(row[function.name()], function.result, "{}", function.example);
    }
}

#[test]
fn formulas_calculate_with_dates_and_nulls_as_a_spreadsheet_user_expects() {
    let csv = "due,qty,code\n2026-02-27,4,007\n,0,\n";
    let cases = [
        ("row.due + 2", ["2026-03-01", ""]),
        ("DATE(2026, 3, 9) - row.due", ["10", ""]),
        ("TEXT(row.due, 'ddd d mmm yy')", ["Fri 27 Feb 26", ""]),
        ("IF(row.qty == 0, 'none', IF(row.qty > 3, 10 / row.qty, MAX(1, 2)))", ["2.5", "none"]),
        ("text(row.qty / 8, '0.0%') ~ TEXT(row.qty, ' 000')", ["50.0% 004", "0.0% 000"]),
        ("=IFERROR(8 / row.qty + IFERROR(row.code * 2, 1), 'none')", ["3", "none"]),
        ("IFERROR(row.qty, 1 / row.qty)", ["4", "0"]),
        ("IFS(row.qty > 9, 1 / 0, row.qty > 3, 'some')", ["some", ""]),
        ("MAX(row.due, DATE(2026, 1, 1))", ["2026-02-27", "2026-01-01"]),
        ("TEXT(row.qty / -8, '0.##;(0.##)')", ["(0.5)", "0"]),
        ("Round(row.qty + 100.1 - 104, 15)", ["0.1", "-3.9"]),
        ("COALESCE(row.code, 'none')", ["007", "none"]),
        ("'IF(a, b)' ~ len(row.code)", ["IF(a, b)3", "IF(a, b)0"]),
    ];
    for (source, expected) in cases {
        assert_eq!(results(formula(csv, source).exits(0)), expected, "{source}");
    }
    formula(csv, "10 / row.qty").exits(3).says(&["1 row failed", "result cannot be worked out: 10 / 0 has no answer"]);
    formula(csv, "ROUND(row.code)").exits(3).says(&["ROUND needs a number, and not the text \"007\""]);
    for (source, cause) in [
        ("LEFTT(row.code, 1)", "Did you mean \"LEFT\"?"),
        ("LEFT(row.code)", "LEFT(text, count)"),
        ("IF(row.qty = 1, 1, 2)", "write =="),
        ("row.code & 'x'", "write ~"),
        ("row.qty <> 1", "write !="),
        ("VLOOKUP(row.code, 1, 2)", "Join tables"),
    ] {
        formula(csv, source).exits(2).says(&["it (set)", cause]);
    }
}

#[test]
fn the_short_cut_for_simple_formulas_agrees_with_the_long_way() {
    fn expression(random: &mut fastrand::Rng, depth: u8) -> String {
        let operators = ["+", "-", "*", "/", "//", "%", "==", "!=", "<", ">=", "and", "or", "in"];
        match random.u8(..if depth == 0 { 1 } else { 6 }) {
            0 => random.choice(["row.n", "row['x']", "row.t", "row.b", "row.d"]).unwrap().to_owned(),
            1 => format!("(not {})", expression(random, depth - 1)),
            2 => format!("({} {} 2)", expression(random, depth - 1), random.choice(&operators[..12]).unwrap()),
            _ => format!(
                "({} {} {})",
                expression(random, depth - 1),
                random.choice(operators).unwrap(),
                expression(random, depth - 1)
            ),
        }
    }
    let csv = "n,x,t,b,d\n3,1.50,a,yes,2026-01-02\n0,NA,,no,\n-7,0.25,7,,2026-03-04\n";
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let source = expression(&mut random, 2);
        // Putting it in a list takes it off the short cut.
        let [short, long] = [source.clone(), format!("[{source}][0]")].map(|source| formula(csv, &source));
        assert_eq!((short.code, short.stdout), (long.code, long.stdout.replace(" (line 1)", "")), "{source}");
    }
}

#[test]
fn columns_are_named_rightly_or_not_at_all() {
    let csv = "a,b,c\n1,2,3\n";
    let settings = json!({ "set": { "d": "row.a + 1", "e": "row.d * 10" }, "rename": { "a": "b", "b": "a" }, "order": ["e", "b"], "drop": ["c"] });
    assert_eq!(through(csv, "table.columns", settings).exits(0).stdout, "e,a,b,d\n20,2,1,2\n");
    through(csv, "table.columns", json!({ "rename": { "a": "B" } })).exits(2).says(&["it (rename)", "listed twice"]);
    through(csv, "table.columns", json!({ "drop": ["z"] })).exits(2).says(&["it (drop)", "no column \"z\""]);
}

#[test]
fn a_sorted_order_outlasts_a_branch_and_its_merge() {
    let desk = Desk::bare();
    desk.texts(["pear", "Émile", "apple", "Zed", "egg"]);
    let sort = ("sort", "table.sort", json!({ "by": [{ "column": "text" }] }));
    let nodes = [
        read("in.csv"),
        sort,
        ("odd", "flow.if", json!({ "condition": "row.id is odd" })),
        ("all", "flow.merge", json!({})),
        save("out.csv"),
    ];
    desk.workflow(&nodes, &["in>sort", "sort>odd", "odd.true>all", "odd.false>all", "all>save"]);
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "text"), ["apple", "egg", "Émile", "pear", "Zed"]);
}

#[test]
fn a_sample_is_spread_out_in_order_and_follows_its_seed() {
    let csv: String =
        ["result\n".to_owned()].into_iter().chain((100..1000).map(|number| format!("{number}\n"))).collect();
    let sample =
        |seed| results(through(&csv, "table.limit", json!({ "count": 20, "sample": true, "seed": seed })).exits(0));
    let first = sample(1);
    assert!(first.len() == 20 && first.is_sorted() && first[19].as_str() > "550");
    assert!(first == sample(1) && first != sample(2));
}

#[test]
fn chunks_keep_every_word_and_stay_within_their_size() {
    let text = "A sentence of some length. ".repeat(30);
    let chunks = results(
        through(
            &format!("result\n{text}\n"),
            "table.split",
            json!({ "column": "result", "into": "chunks", "maxChars": 100 }),
        )
        .exits(0),
    );
    assert!(chunks.iter().all(|chunk| chunk.len() <= 100 && chunk.ends_with('.')));
    assert_eq!(chunks.join(" "), text.trim());
}

#[test]
fn every_aggregate_leaves_out_empty_cells_and_a_stray_word_is_named() {
    let of = |op: &str| (op.to_owned(), json!({ "op": op, "column": "n" }));
    let settings = json!({ "by": ["k"], "ignoreCase": true, "aggregates": Value::from_iter(["count", "sum", "mean", "min", "max", "list"].map(of)) });
    let expected = "k,count,sum,mean,min,max,list\na,2,11.5,5.75,1.50,10,10; 1.50\nb,0,0,,,,\n";
    assert_eq!(through("k,n\na,10\nb,NA\nA ,1.50\n", "table.group", settings.clone()).exits(0).stdout, expected);
    through("k,n\na,10\nb,ten\n", "table.group", settings)
        .exits(1)
        .says(&["it: sum:", "\"n\" is not a column of numbers: it holds \"ten\""]);
}

#[test]
fn a_total_from_failed_rows_is_marked_incomplete() {
    let desk = Desk::new();
    desk.tickets(3);
    desk.script(fail_ticket_1);
    let count = [
        ("it", "table.group", json!({ "aggregates": { "n": { "op": "count" } } })),
        ("it", "table.sql", json!({ "query": "SELECT count(*) AS n FROM input" })),
    ];
    for node in count {
        desk.workflow(
            &[read("in.csv"), prompt("ask", json!({})), ("any", "flow.if", json!({ "condition": "true" })), node],
            &["in>ask", "ask>any", "any.true>it"],
        );
        assert_eq!(desk.rowmill("run flow.json").exits(3).stdout, "n,_status\n2,incomplete: 2 of 3 rows\n");
    }
}

#[test]
fn a_join_accounts_for_every_row_on_both_sides() {
    let desk = Desk::bare();
    desk.write("in.csv", "name,due\nACME  ltd,1.00\nBirch,2\n,3\nTwin,4\n");
    desk.write("ledger.csv", "customer,paid\nAcme Ltd,001\n,9\nTwin,a\nTwin,b\nLumen,5\n");
    for (keep_unmatched, joined) in [
        (false, "ACME  ltd,1.00,001\nTwin,4,a\nTwin,4,b\n"),
        (true, "ACME  ltd,1.00,001\nBirch,2,\n,3,\nTwin,4,a\nTwin,4,b\n"),
    ] {
        let join = json!({ "on": [{ "left": "name", "right": "customer" }], "ignoreCase": true, "keepUnmatched": keep_unmatched });
        let file = |id, kind, path| (id, kind, json!({ "path": path }));
        let nodes = [
            read("in.csv"),
            file("ledger", "file.read", "ledger.csv"),
            ("it", "table.join", join),
            save("out.csv"),
            file("l", "file.write", "l.csv"),
            file("r", "file.write", "r.csv"),
        ];
        desk.workflow(&nodes, &["in>it", "ledger>it.right", "it>save", "it.leftOnly>l", "it.rightOnly>r"]);
        desk.run("").exits(0).says(&["The right table repeats 1 key, such as \"Twin\""]);
        assert_eq!(desk.read("out.csv"), format!("name,due,paid\n{joined}"));
        assert_eq!(
            [desk.read("l.csv"), desk.read("r.csv")],
            ["name,due\nBirch,2\n,3\n", "customer,paid\n,9\nLumen,5\n"]
        );
    }
}

#[test]
fn a_join_that_would_explode_is_refused() {
    let desk = Desk::bare();
    desk.texts(["same"; 5000]);
    desk.workflow(
        &[read("in.csv"), ("it", "table.join", json!({ "on": [{ "left": "text" }] }))],
        &["in>it", "in>it.right"],
    );
    desk.run("").exits(1).says(&["more than the limit", "\"same\""]);
}

#[test]
fn a_query_can_only_read_the_tables_that_it_is_given() {
    let csv = "name,\"a\"\"b\"\n'); DROP TABLE input; --,1\n";
    let query = |query: &str| through(csv, "table.sql", json!({ "query": query }));
    assert_eq!(query("SELECT * FROM \"in\"").exits(0).stdout, csv);
    let cases = [
        ("DELETE FROM \"in\"", "can only read"),
        ("ATTACH 'other.db' AS other", "can only read"),
        ("VACUUM INTO 'copy.db'", "can only read"),
        ("PRAGMA database_list", "can only read"),
        ("SELECT 1; SELECT 2", "one query only"),
        ("SELECT \"nmae\" FROM input", "no such column"),
    ];
    for (sql, cause) in cases {
        query(sql).exits(2).says(&["it (query)", cause]);
    }
    query("WITH RECURSIVE n(x) AS (SELECT 'x' UNION ALL SELECT x || x FROM n) SELECT length(x) FROM n")
        .exits(1)
        .says(&["too big"]);
}

#[test]
fn only_rows_that_no_real_run_has_finished_are_new() {
    let desk = Desk::new();
    desk.tickets(5);
    desk.script(fail_ticket_1);
    let nodes = [
        read("in.csv"),
        ("new", "table.new", json!({ "key": ["id"] })),
        ("some", "table.limit", json!({ "count": 3 })),
        prompt("ask", json!({})),
    ];
    desk.workflow(&nodes, &["in>new", "new>some", "some>ask"]);
    let ids = |options: &str| {
        rows_of(&desk.rowmill(&format!("run flow.json {options}")).stdout)
            .iter()
            .map(|row| row["id"].clone())
            .collect::<String>()
    };
    assert_eq!([ids("--test"), ids(""), ids("")], ["012", "012", "134"]);
    desk.script(Call::echo);
    desk.tickets(6);
    assert_eq!([ids(""), ids(""), ids("--fresh")], ["15", "", "012"]);
}

#[test]
fn an_ambiguous_column_passes_through_but_is_never_compared_or_added_up() {
    let csv = "day;size\n03/04/2026;1.234\n01/05/2026;2.500\n";
    let refusals = [
        formula(csv, "row.day > '2026-04-10'"),
        formula(csv, "month(row.day)"),
        formula(csv, "row.size + row.size"),
        through(csv, "table.sort", json!({ "by": [{ "column": "day" }] })),
        through(csv, "table.group", json!({ "aggregates": { "result": { "op": "max", "column": "day" } } })),
        through(csv, "table.sql", json!({ "query": "SELECT sum(SIZE) FROM input" })),
    ];
    for Outcome { stdout, stderr, .. } in refusals {
        let said = stdout + &stderr;
        assert!(said.contains("ambiguous") && said.contains("Locale"), "{said}");
    }
    assert_eq!(results(formula(csv, "'on ' ~ row.day").exits(0)), ["on 03/04/2026", "on 01/05/2026"]);
    assert!(through(csv, "table.sql", json!({ "query": "SELECT * FROM input" })).exits(0).stdout.contains("2.500"));
}

#[test]
fn times_on_one_day_are_told_apart() {
    let csv = "result,opened\n23/04/2026 17:00,23/04/2026 09:00\n23/04/2026 08:30,23/04/2026 09:00\n";
    let in_order = ["23/04/2026 08:30", "23/04/2026 17:00"];
    assert_eq!(results(through(csv, "table.sort", json!({ "by": [{ "column": "result" }] })).exits(0)), in_order);
    let query = json!({ "query": "SELECT result FROM input ORDER BY result" });
    assert_eq!(results(through(csv, "table.sql", query).exits(0)), in_order);
    let earliest = json!({ "aggregates": { "result": { "op": "min", "column": "result" } } });
    assert_eq!(results(through(csv, "table.group", earliest).exits(0)), in_order[..1]);
    assert_eq!(results(formula(csv, "row.result > row.opened").exits(0)), ["true", "false"]);
}

#[test]
fn a_date_compares_as_its_date_however_it_is_spelled_and_its_time_counts() {
    let csv = "day,closed\n23/07/2026,2026-07-23T18:05:00Z\n24 July 2026,2026-07-24 00:00:00\n";
    for (source, expected) in [
        ("row.day == '2026-07-23'", ["true", "false"]),
        ("row.day in [DATE(2026, 7, 24)]", ["false", "true"]),
        ("row.day == row.closed", ["false", "true"]),
        ("ROUND((row.closed - row.day) * 24 * 60)", ["1085", "0"]),
        ("row.closed + 0.5", ["2026-07-24 06:05:00", "2026-07-24 12:00:00"]),
        ("TEXT(row.closed, 'mm/dd h:mm AM/PM')", ["07/23 6:05 PM", "07/24 12:00 AM"]),
    ] {
        assert_eq!(results(formula(csv, source).exits(0)), expected, "{source}");
    }
    formula(csv, "row.day > '31/12/2026'").exits(3).says(&["write a date as"]);
    formula("day\n03/04/2026\n", "row.day == '2026-04-03'").exits(3).says(&["Locale"]);
    let script = json!({ "code": "return `${row.day} ${row.closed}`" });
    assert_eq!(results(through(csv, "code.js", script).exits(0))[0], "2026-07-23 2026-07-23T18:05:00Z");
}

#[test]
fn a_stray_word_among_numbers_sorts_last_and_stops_a_query_or_a_script_that_calculates_with_them() {
    let csv = "result\n10\ntbd\n9\n";
    assert_eq!(results(through(csv, "table.sort", json!({ "by": [{ "column": "result" }] }))), ["9", "10", "tbd"]);
    for (kind, settings) in [
        ("table.sql", json!({ "query": "SELECT sum(result) FROM input" })),
        ("table.sql", json!({ "query": "SELECT * FROM input i WHERE 9 < i.\"result\"" })),
        ("code.js", json!({ "code": "return row['result'] + 1" })),
    ] {
        through(csv, kind, settings).exits(1).says(&["it holds \"tbd\""]);
    }
    through(csv, "table.sql", json!({ "query": "SELECT result FROM input WHERE result = 'tbd'" })).exits(0);
    through("a;n\nx;1.234\n", "code.js", json!({ "code": "return row.n * 2" })).exits(1).says(&["Locale"]);
}

#[test]
fn a_column_keeps_its_locale_through_a_query() {
    let desk = Desk::bare();
    desk.write("in.csv", "n;day\n1.234;03.04.2026\n");
    let nodes = [
        ("in", "file.read", json!({ "path": "in.csv", "locale": "de-DE" })),
        ("all", "table.sql", json!({ "query": "SELECT * FROM input" })),
        ("it", "table.columns", json!({ "set": { "result": "row.n + MONTH(row.day)" } })),
    ];
    desk.workflow(&nodes, &["in>all", "all>it"]);
    assert_eq!(results(desk.rowmill("run flow.json").exits(0)), ["1238"]);
}

#[test]
fn dates_are_joined_to_a_column_that_is_text_by_spelling_and_never_to_an_ambiguous_one() {
    let desk = Desk::bare();
    desk.write("in.csv", "day\n23/07/2026\n03/04/2026\n");
    let (other, join) = (json!({ "path": "other.csv" }), json!({ "on": [{ "left": "day" }] }));
    desk.workflow(
        &[read("in.csv"), ("other", "file.read", other), ("it", "table.join", join), save("out.csv")],
        &["in>it", "other>it.right", "it>save"],
    );
    desk.write("other.csv", "day,n\n23/07/2026,1\nsoon,2\n");
    desk.run("").exits(0);
    assert_eq!(desk.read("out.csv"), "day,n\n23/07/2026,1\n");
    desk.write("other.csv", "day,n\n03/04/2026,1\n");
    desk.run("").exits(2).says(&["3 April 2026 or 4 March 2026"]);
}

#[test]
fn a_ledger_that_balances_comes_to_zero() {
    let sum = json!({ "aggregates": { "result": { "op": "sum", "column": "n" } } });
    assert_eq!(results(through("n\n0.1\n-0.3\n0.2\n", "table.group", sum).exits(0)), ["0"]);
    assert_eq!(results(formula("n\n0.1\n", "SUM(row.n, 0.2, -0.3)").exits(0)), ["0"]);
}

#[test]
fn a_function_refuses_to_make_a_vast_value() {
    for source in [
        "REPT('xy', 60000000)",
        "TEXTSPLIT(REPT('x', 5000000), 'x')",
        "CONCAT(REPT('x', 60000000), REPT('y', 60000000))",
    ] {
        formula("a\n1\n", source).exits(3).says(&["limit of 100 MB"]);
    }
    formula("a\n1\n", "REPT('x', 6000000) | split('x')").exits(1).says(&["limit of 5,000,000 steps"]);
    assert_eq!(results(formula("a\n1.50\n", "row.a | split('.') | last").exits(0)), ["50"]);
}
