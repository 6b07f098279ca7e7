//! A column that is marked as labels reaches no model.

use serde_json::{Value, json};

use crate::desk::{Desk, ai, prompt, read, save};

const LABEL: &str = "zebra";

fn labelled() -> Desk {
    let desk = Desk::new();
    desk.write("in.csv", format!("text,category\nOne,{LABEL}\nTwo,{LABEL}\n"));
    desk
}

fn classify(id: &str) -> (&str, &str, Value) {
    ai(id, "ai.classify", json!({ "categories": ["Billing", "Access"] }))
}

#[track_caller]
fn assert_unseen(desk: &Desk) {
    assert!(desk.provider.count() > 0);
    for call in desk.provider.calls() {
        assert!(!call.body.to_string().contains(LABEL), "{}", call.body);
    }
}

#[test]
fn no_prompt_before_after_or_beside_the_node_sees_it_and_the_file_still_has_it() {
    let desk = labelled();
    let inner = json!({
        "rowmill": 1, "name": "Inner", "edges": [{ "from": "rows", "to": "query" }, { "from": "query", "to": "tone" }],
        "nodes": [
            { "id": "rows", "kind": "table.inline", "config": { "rows": [] } },
            { "id": "query", "kind": "table.sql", "config": { "query": "SELECT * FROM rows" } },
            { "id": "tone", "kind": "ai.summarize", "config": { "runOn": "all" } },
        ],
    });
    desk.write("inner.json", inner.to_string());
    let everything = "{% for name in row %}{{ row[name] }}{% endfor %} {{ outputs }} {{ lookups }} {{ row | tojson }}";
    desk.workflow(
        &[
            read("in.csv"),
            ("again", "file.read", json!({ "path": "./in.csv" })),
            ai("before", "ai.sentiment", json!({})),
            ("rename", "table.columns", json!({ "rename": { "category": "truth" } })),
            classify("topic"),
            prompt("after", json!({ "prompt": everything })),
            save("out.csv"),
            prompt("whole", json!({ "prompt": "{{ rows }}", "mode": "payload" })),
            ("query", "table.sql", json!({ "query": "SELECT * FROM rename" })),
            ai("beside", "ai.ask", json!({ "question": "Is it so?" })),
            ("call", "flow.call", json!({ "workflow": "inner.json" })),
        ],
        &[
            "in>before",
            "before>rename",
            "rename>topic",
            "topic>after",
            "after>save",
            "again>after.lookups",
            "in>after.lookups",
            "topic>whole",
            "rename>query",
            "query>beside",
            "in>call",
        ],
    );
    desk.set_up_comparison("topic", json!({ "labelColumn": "truth", "rule": { "type": "judge", "rubric": "Apt." } }));
    desk.run("").exits(0);
    desk.rowmill("compare flow.json").exits(0);
    desk.rowmill("suggest flow.json topic");
    assert_unseen(&desk);
    assert_eq!(desk.column("out.csv", "truth"), [LABEL; 2]);
}

#[test]
fn naming_it_is_a_problem_in_a_prompt_a_variant_and_a_list_of_categories() {
    let desk = labelled();
    for (settings, words) in [
        (json!({ "text": "{{ row.category }}" }), "marked as labels"),
        (json!({ "text": "{{ outputs['in'].category }}" }), "marked as labels"),
        (json!({ "text": "{{ lookups['in'][rowIndex] }} {{ lookups['in'][0].category }}" }), "marked as labels"),
        (json!({ "categories": { "lookup": "in", "name": "category", "examples": "text" } }), "no column \"category\""),
    ] {
        let mut topic = classify("topic");
        topic.2.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        desk.workflow(&[read("in.csv"), topic], &["in>topic", "in>topic.lookups"]);
        desk.set_up_comparison("topic", json!({ "labelColumn": "category" }));
        desk.run("").exits(2).says(&[words]);
    }
    desk.workflow(&[read("in.csv"), classify("topic")], &["in>topic"]);
    let peeking = json!({ "name": "Peeking", "config": { "text": "{{ row.category }}" } });
    desk.set_up_comparison("topic", json!({ "labelColumn": "category", "variants": [peeking] }));
    let said = desk.rowmill("compare flow.json").exits(0).stdout;
    assert!(said.contains("Peeking: This names a column that is marked as labels"), "{said}");
    assert_unseen(&desk);
}

#[test]
fn an_answer_or_another_files_column_of_the_same_name_is_no_label() {
    let desk = labelled();
    desk.write("teams.csv", "category\nBilling\n");
    desk.workflow(
        &[
            read("in.csv"),
            ("teams", "file.read", json!({ "path": "teams.csv" })),
            ai("topic", "ai.classify", json!({ "categories": { "lookup": "teams", "name": "category" } })),
            prompt("after", json!({ "prompt": "{{ row.text }} is {{ outputs.topic.category }}" })),
        ],
        &["in>topic", "teams>topic.lookups", "topic>after"],
    );
    desk.set_up_comparison("topic", json!({ "labelColumn": "category" }));
    desk.run("").exits(0);
    assert_unseen(&desk);
    assert!(desk.provider.calls().iter().any(|call| call.prompt() == "One is Billing"));
}

#[test]
fn neither_a_variable_nor_a_query_over_its_new_name_carries_it_to_a_prompt() {
    for (marked, column) in [("topic", "category"), ("after", "gold")] {
        let desk = labelled();
        desk.workflow(
            &[
                read("in.csv"),
                classify("topic"),
                ("rename", "table.columns", json!({ "rename": { "category": "gold" } })),
                ("query", "table.sql", json!({ "query": "SELECT * FROM rename" })),
                ("keep", "flow.variables", json!({ "set": { "all": "{{ rows }}" } })),
                prompt("after", json!({ "prompt": "{{ row }} {{ variables.all }}" })),
            ],
            &["in>topic", "topic>rename", "rename>query", "query>keep", "keep>after"],
        );
        desk.set_up_comparison(marked, json!({ "labelColumn": column }));
        desk.run("").exits(0);
        assert_unseen(&desk);
    }
}

#[test]
fn it_stays_hidden_while_another_column_gives_the_labels_and_a_slip_in_its_name_is_a_problem() {
    let desk = Desk::new();
    desk.write("in.csv", format!("text,category,second\nOne,{LABEL},Billing\n"));
    desk.workflow(&[read("in.csv"), classify("topic")], &["in>topic"]);
    desk.set_up_comparison("topic", json!({ "labelColumn": "category" }));
    desk.rowmill("compare flow.json --labels second").exits(0);
    desk.set_up_comparison("topic", json!({ "labelColumn": "catgory" }));
    desk.run("").exits(2).says(&["Its labels cannot be found", "category"]);
    assert_unseen(&desk);
}
