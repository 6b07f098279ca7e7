//! The assistant in the editor, where the user goes on working.

use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

impl Editor {
    async fn assist(&self, words: &str, draft: Option<Draft>) -> Assistance {
        let request = AssistRequest { words: words.to_owned(), draft, ..AssistRequest::default() };
        self.engine.assist(Assignment::Existing(Box::new(Job::of_saved(self.id))), request, drop).await.unwrap()
    }

    async fn proposal(&self, reply: Value, draft: Option<Draft>) -> Proposal {
        let words = format!("Request {}", self.provider.count());
        self.provider.set_script(move |call| call.say(&reply.to_string()));
        self.assist(&words, draft).await.proposal.unwrap()
    }
}

fn filter_and_reword() -> Value {
    json!({
        "reply": "Done.",
        "nodes": [
            { "id": "ask", "config": { "prompt": "Reply to {{ row.text }}", "instructions": "Be brief." } },
            { "id": "some", "kind": "flow.if", "config": { "condition": "row.result is not empty" } },
        ],
        "wire": [{ "from": "ask", "to": "some" }],
    })
}

fn marks(proposal: &Proposal) -> Vec<(&str, ChangeMark)> {
    proposal.nodes.iter().map(|node| (node.id.as_str(), node.mark)).collect()
}

#[tokio::test]
async fn asking_changes_no_workflow_or_version_and_is_in_the_ledger() {
    let editor = Editor::new(2, json!({})).await;
    let before = (editor.engine.open_workflow(editor.id).unwrap(), editor.count("versions"));
    let proposal = editor.proposal(filter_and_reword(), None).await;
    assert_eq!(marks(&proposal), [("ask", ChangeMark::Changed), ("some", ChangeMark::Added)]);
    assert_eq!((editor.engine.open_workflow(editor.id).unwrap(), editor.count("versions")), before);
    let spent = editor.engine.spending(Some(editor.id), 1).unwrap().by_node;
    assert!(matches!(&spent[..], [line] if line.label == "assistant" && line.cost_usd > Usd::ZERO));

    editor.engine.erase_workflow(editor.id).unwrap();
    assert_eq!(editor.count("verdicts") + editor.count("attempts"), 0);
}

#[tokio::test]
async fn an_edit_that_is_made_meanwhile_stands_and_the_rest_is_still_proposed() {
    let editor = Editor::new(2, json!({})).await;
    let draft = editor.proposal(filter_and_reword(), None).await.draft;
    editor.set("ask", json!({ "prompt": "Mine: {{ row.text }}" }));
    editor.add("mine", "table.limit", json!({ "count": 1 }), Some("in"));

    let Proposal { workflow, left, .. } = editor.engine.review_draft(editor.id, draft).unwrap();
    let ids: Vec<_> = workflow.nodes.iter().map(|node| node.id.as_str()).collect();
    assert_eq!((ids, workflow.edges.len()), (vec!["in", "ask", "mine", "some"], 3));
    let settings = &workflow.nodes[1].config;
    assert_eq!((&settings["prompt"], &settings["instructions"]), (&json!("Mine: {{ row.text }}"), &json!("Be brief.")));
    assert!(left[0].message.contains("yours is kept"));
}

#[tokio::test]
async fn a_proposal_that_an_edit_has_made_invalid_offers_no_change() {
    let editor = Editor::new(2, json!({})).await;
    let draft = editor.proposal(filter_and_reword(), None).await.draft;
    editor.set("ask", json!({ "outputPrefix": "mine" }));
    let proposal = editor.engine.review_draft(editor.id, draft).unwrap();
    assert_eq!(proposal.faults[0].node, Some("some".into()));
    assert_eq!(proposal.workflow, editor.engine.open_workflow(editor.id).unwrap());
}

#[tokio::test]
async fn a_follow_up_works_on_the_draft() {
    let editor = Editor::new(2, json!({})).await;
    let draft = editor.proposal(filter_and_reword(), None).await.draft;
    let proposal = editor.proposal(json!({ "reply": "No filter.", "remove": ["some"] }), Some(draft)).await;
    assert!(editor.provider.calls()[1].prompt().contains("row.result is not empty"));
    assert_eq!((marks(&proposal), proposal.added_wires.len()), (vec![("ask", ChangeMark::Changed)], 0));
}

#[tokio::test]
async fn stop_lets_the_call_finish_and_asks_for_no_other_draft() {
    let editor = Editor::new(2, json!({})).await;
    let (engine, id) = (editor.engine.clone(), editor.id);
    editor.provider.set_script(move |call| {
        engine.stop_assistant(id);
        call.say(r#"{ "reply": "Done.", "remove": ["nobody"] }"#)
    });
    let outcome = editor.assist("Remove it", None).await;
    assert_eq!((outcome.failure.as_deref(), outcome.calls, editor.provider.count()), (Some("It was stopped."), 1, 1));
}
