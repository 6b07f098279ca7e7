//! Answers that a person fixes or confirms.

use rowmill_engine::*;
use scripted_provider::Response;
use serde_json::{Value, json};

use crate::editor::Editor;

impl Editor {
    /// `in.csv`, wired to `topic`, which finds every ticket to be about billing.
    pub async fn classifying(tickets: usize, settings: Value) -> Editor {
        let editor = Editor::new(tickets, json!({})).await;
        editor.edit(|workflow| (workflow.nodes, workflow.edges) = (workflow.nodes[..1].to_vec(), Vec::new()));
        let config = json!({ "text": "{{ row.text }}", "categories": ["Billing", "Access"], "runOn": "all" });
        editor.add("topic", "ai.classify", config, Some("in"));
        editor.set("topic", settings);
        editor
            .provider
            .set_script(|call| call.say(r#"{"reasoning": "Money.", "category": "Billing", "confidence": 0.6}"#));
        editor
    }

    pub async fn judge(&self, node: &str, row: usize, judgement: Value) -> Result<()> {
        self.preview().await;
        let id = self.window(&self.at(node)).rows[row].id;
        let corrections = self.engine.judge_answer(&self.at(node), id, serde_json::from_value(judgement).unwrap())?;
        self.edit(|workflow| {
            workflow.nodes.iter_mut().find(|other| other.id.as_str() == node).unwrap().corrections = corrections;
        });
        self.preview().await;
        Ok(())
    }

    pub async fn fix(&self, node: &str, row: usize, texts: Value) -> Result<()> {
        self.judge(node, row, json!({ "type": "fix", "texts": texts })).await
    }

    fn marks(&self, at: &TableRef) -> Vec<Option<Mark>> {
        self.window(at).rows.iter().map(|row| row.marks.values().next().copied()).collect()
    }
}

#[tokio::test]
async fn a_fixed_category_takes_its_branch_reaches_the_file_and_is_not_paid_for_again() {
    let editor = Editor::classifying(2, json!({ "threshold": 0.9 })).await;
    editor.add("access", "flow.if", json!({ "condition": "row.category == 'Access'" }), Some("topic"));
    editor.add("save", "file.write", json!({ "path": "out.csv" }), Some("access.true"));
    editor.run().await;
    assert_eq!(editor.marks(&editor.at("topic")), [Some(Mark::Unsure); 2]);

    editor.fix("topic", 1, json!({ "category": "Access" })).await.unwrap();
    assert_eq!(editor.state("save").await.0, NodeState::Stale);
    editor.set("topic", json!({ "instructions": "Be careful." }));
    let report = editor.run().await;
    assert_eq!(report.calls, 1);
    let file = std::fs::read_to_string(editor.path("out.csv")).unwrap();
    assert!(file.contains("1,ticket 1,Access,1.0,Set by hand.,") && file.trim().ends_with("false"), "{file}");
    let past = TableRef { run: Some(report.run), ..editor.at("save") };
    assert_eq!(editor.marks(&past), [Some(Mark::Fixed)]);
}

#[tokio::test]
async fn a_test_still_asks_about_a_fixed_row_and_the_models_own_answer_stays_in_reach() {
    let editor = Editor::classifying(1, json!({})).await;
    editor.fix("topic", 0, json!({ "category": "Access" })).await.unwrap();
    assert_eq!(editor.run_job(editor.focus("topic", &[0], false).await).await.calls, 1);
    assert_eq!(editor.cells(&editor.at("topic"), "category"), ["Access"]);
    let field = editor.engine.inspect_row(&editor.at("topic"), 0).unwrap().review.unwrap().fields.remove(0);
    assert_eq!((field.by_model.as_deref(), field.fixed.as_deref()), (Some("Billing"), Some("Access")));
}

#[tokio::test]
async fn a_correction_finds_its_row_in_any_order_and_beside_changes_that_the_node_does_not_read() {
    let editor = Editor::classifying(20, json!({})).await;
    editor.fix("topic", 7, json!({ "category": "Access" })).await.unwrap();
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..6 {
        let mut rows: Vec<_> = (0..20 + round).map(|row| format!("{},ticket {row}\n", row * (1 + round % 2))).collect();
        random.shuffle(&mut rows);
        std::fs::write(editor.path("in.csv"), format!("id,text\n{}", rows.concat())).unwrap();
        editor.run().await;
        let [texts, categories] = ["text", "category"].map(|column| editor.cells(&editor.at("topic"), column));
        assert!(texts.iter().zip(categories).all(|(text, category)| (text == "ticket 7") == (category == "Access")));
    }
}

#[tokio::test]
async fn a_correction_lapses_in_view_when_its_rows_input_changes_and_returns_with_it() {
    for (key, marked) in [(json!({ "keyColumn": "id" }), Some(Mark::Lapsed)), (json!({}), None)] {
        let editor = Editor::classifying(1, json!({})).await;
        editor.set("in", key);
        editor.fix("topic", 0, json!({ "category": "Access" })).await.unwrap();
        std::fs::write(editor.path("in.csv"), "id,text\n0,another matter\n").unwrap();
        let (report, at) = (editor.run().await, editor.at("topic"));
        assert_eq!(report.nodes[&at.node].notes, ["1 correction lapsed, and not applied."]);
        assert_eq!((editor.cells(&at, "category"), editor.marks(&at)), (vec!["Billing".to_owned()], vec![marked]));
        assert_eq!(editor.window(&at).lapsed.len(), 1);

        editor.write_tickets(1);
        editor.preview().await;
        assert_eq!(editor.cells(&at, "category"), ["Access"]);
    }
}

#[tokio::test]
async fn a_correction_must_fit_the_categories_and_lapses_when_it_no_longer_does() {
    let editor = Editor::classifying(1, json!({})).await;
    let refusal = editor.fix("topic", 0, json!({ "category": "Other" })).await.unwrap_err().to_string();
    assert_eq!(refusal, "category must be one of Billing, Access.");
    editor.fix("topic", 0, json!({ "category": "Access" })).await.unwrap();
    editor.set("topic", json!({ "categories": ["Billing", "Delivery"] }));
    editor.run().await;
    assert_eq!(editor.cells(&editor.at("topic"), "category"), ["Billing"]);
    assert_eq!(editor.marks(&editor.at("topic")), [Some(Mark::Lapsed)]);
}

#[tokio::test]
async fn several_categories_are_fixed_and_confirmed_as_a_list() {
    let editor = Editor::classifying(2, json!({ "multiple": true })).await;
    let reply = r#"{"reasoning": "Money.", "classifications": [{"category": "Billing", "confidence": 0.6}]}"#;
    editor.provider.set_script(|call| call.say(reply));
    editor.run().await;
    editor.fix("topic", 0, json!({ "classifications": "Access\nBilling" })).await.unwrap();
    editor.judge("topic", 1, json!({ "type": "confirm" })).await.unwrap();
    assert_eq!(editor.cells(&editor.at("topic"), "category"), ["Access", "Billing"]);
    assert_eq!(editor.marks(&editor.at("topic")), [Some(Mark::Fixed), Some(Mark::Confirmed)]);
}

#[tokio::test]
async fn a_confirmed_answer_is_a_label_that_holds_no_later_answer_back() {
    let editor = Editor::new(1, json!({})).await;
    editor.run().await;
    editor.judge("ask", 0, json!({ "type": "confirm" })).await.unwrap();
    assert_eq!(editor.marks(&editor.at("ask")), [Some(Mark::Confirmed)]);
    editor.set("ask", json!({ "prompt": "On {{ row.text }}" }));
    editor.run().await;
    assert_eq!(editor.answers(&editor.at("ask")), ["On ticket 0"]);
    assert_eq!(editor.marks(&editor.at("ask")), [Some(Mark::Disputed)]);
    editor.judge("ask", 0, json!({ "type": "withdraw" })).await.unwrap();
    assert_eq!(editor.marks(&editor.at("ask")), [None]);
}

#[tokio::test]
async fn one_fixed_cell_leaves_the_others_to_the_model_digit_for_digit() {
    let schema =
        json!({ "properties": { "total": { "type": "number" }, "due": { "type": "string", "format": "date" } } });
    let editor = Editor::new(1, json!({ "outputSchema": schema })).await;
    editor.provider.set_script(|call| call.say(r#"{"total": 99.50, "due": "2026-01-01"}"#));
    editor.run().await;
    for (texts, wanted) in
        [(json!({ "due": "soon" }), "must be a date"), (json!({ "total": "a lot" }), "must be a number")]
    {
        assert!(editor.fix("ask", 0, texts).await.unwrap_err().to_string().contains(wanted));
    }
    editor.fix("ask", 0, json!({ "due": "2026-07-02" })).await.unwrap();
    editor.set("ask", json!({ "prompt": "Read {{ row.text }}" }));
    editor.provider.set_script(|call| call.say(r#"{"total": 12.10, "due": "2026-01-01"}"#));
    editor.run().await;
    assert_eq!(["total", "due"].map(|column| editor.cells(&editor.at("ask"), column)), [["12.10"], ["2026-07-02"]]);
}

#[tokio::test]
async fn a_failed_row_that_is_answered_by_hand_completes_the_run() {
    let editor = Editor::new(2, json!({})).await;
    editor
        .provider
        .set_script(|call| if call.prompt().ends_with('1') { Response::raw(400, "No.") } else { call.echo() });
    assert_eq!(editor.run().await.status, RunStatus::Incomplete);
    editor.fix("ask", 1, json!({ "result": "By hand" })).await.unwrap();
    assert!(!editor.preview().await.can_resume);
    let report = editor.run().await;
    assert_eq!((report.status, report.calls), (RunStatus::Done, 0));
    assert_eq!(editor.answers(&editor.at("ask")), ["About ticket 0", "By hand"]);
}

#[tokio::test]
async fn a_workflow_file_carries_its_fixes_to_a_run_of_it() {
    let editor = Editor::new(1, json!({})).await;
    editor.add("save", "file.write", json!({ "path": "out.csv" }), Some("ask"));
    editor.fix("ask", 0, json!({ "result": "=By hand" })).await.unwrap();
    std::fs::write(editor.path("flow.json"), editor.engine.open_workflow(editor.id).unwrap().to_json()).unwrap();
    let job = Job { target: Target::File(editor.path("flow.json")), ..Job::of_saved(editor.id) };
    assert_eq!(editor.run_job(job).await.calls, 0);
    assert!(std::fs::read_to_string(editor.path("out.csv")).unwrap().contains("0,ticket 0,'=By hand"));
}

#[tokio::test]
async fn a_fixed_yes_or_no_takes_its_own_port() {
    let editor = Editor::new(2, json!({})).await;
    editor.add("refund", "ai.ask", json!({ "question": "A refund?", "runOn": "all" }), Some("in"));
    editor.provider.set_script(|call| call.say(r#"{"reasoning": "Vague.", "answer": "unclear"}"#));
    editor.run().await;
    assert_eq!(editor.window(&editor.at("refund")).unsure, 2);
    editor.fix("refund", 1, json!({ "answer": "true" })).await.unwrap();
    assert_eq!(editor.cells(&TableRef { port: "yes".to_owned(), ..editor.at("refund") }, "id"), ["1"]);
    assert_eq!(editor.window(&editor.at("refund")).unsure, 1);
}

#[tokio::test]
async fn a_correction_has_not_lapsed_while_its_row_waits_at_a_branch() {
    let editor = Editor::classifying(1, json!({})).await;
    editor.add("billing", "flow.if", json!({ "condition": "row.category == 'Billing'" }), Some("topic"));
    editor.add("reply", "ai.prompt", json!({ "prompt": "{{ row.text }}", "runOn": "all" }), Some("billing.true"));
    editor.run().await;
    editor.fix("reply", 0, json!({ "result": "By hand" })).await.unwrap();
    editor.set("topic", json!({ "instructions": "Be careful." }));
    editor.preview().await;
    assert!(editor.window(&editor.at("reply")).lapsed.is_empty());
    editor.run().await;
    assert_eq!(editor.answers(&editor.at("reply")), ["By hand"]);
}
