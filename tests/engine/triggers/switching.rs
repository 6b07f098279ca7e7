use scripted_provider::{Call, Response};

use super::*;

async fn every_minute() -> Editor {
    let editor = Editor::timetabled(json!({ "repeat": "minutes", "minutes": 1 })).await;
    editor.switch_on(editor.id, second(0)).await;
    editor
}

#[tokio::test]
async fn a_trigger_is_off_until_it_is_switched_on_and_again_after_import_duplication_or_deletion() {
    let editor = Editor::timetabled(json!({ "repeat": "minutes", "minutes": 1 })).await;
    let mut scheduler = editor.scheduler();
    assert!(runs_at(&mut scheduler, second(600)).await.is_empty());
    let file = std::fs::read(editor.export().await).unwrap();
    editor.switch_on(editor.id, second(600)).await;
    assert_eq!(std::fs::read(editor.export().await).unwrap(), file);

    let imported = editor.engine.import(&editor.path("flow.json")).unwrap();
    let review = editor.engine.review(imported, &Choices::default()).unwrap();
    assert_eq!(review.lines[0].title, "By itself every minute, but only once you switch it on");
    assert!(editor.engine.switch_on(imported, TERMS, second(600)).await.is_err());
    editor.engine.allow(imported, &Choices::default()).unwrap();
    let copy = editor.engine.duplicate_workflow(editor.id).unwrap();
    assert_eq!([editor.id, imported, copy].map(|id| editor.trigger(id).is_on), [true, false, false]);
    assert_eq!(runs_at(&mut scheduler, second(660)).await.len(), 1);

    editor.engine.delete_workflow(editor.id).unwrap();
    editor.engine.restore_workflow(editor.id).unwrap();
    assert!(runs_at(&mut scheduler, second(720)).await.is_empty());
    editor.engine.erase_workflow(editor.id).unwrap();
    assert_eq!(["triggers", "events", "triggered_runs"].map(|table| editor.count(table)), [0, 0, 0]);
}

#[tokio::test]
async fn it_cannot_be_switched_on_with_a_problem_or_with_run_on_unsettled_here_or_in_a_called_workflow() {
    let editor = Editor::timetabled(json!({})).await;
    let refusal = async || editor.engine.switch_on(editor.id, TERMS, second(0)).await.unwrap_err().to_string();
    for run_on in [json!("test"), json!(10), json!(null)] {
        editor.set("ask", json!({ "runOn": run_on }));
        assert!(refusal().await.starts_with("ask (runOn): Set Run on to All"));
    }
    editor.set("ask", json!({ "runOn": "all", "prompt": "{{ row.txet }}" }));
    assert!(refusal().await.contains("txet"));
    editor.set("ask", json!({ "prompt": "{{ row.text }}" }));
    let inner =
        [("in", "table.inline", json!({ "rows": [] })), ("again", "ai.prompt", json!({ "prompt": "{{ row.text }}" }))];
    editor.another("Inner", &inner, &["in>again"]);
    editor.add("call", "flow.call", json!({ "workflow": "Inner" }), Some("ask"));
    assert!(refusal().await.starts_with("In \"Inner\", again (runOn)"));
    assert!(!editor.trigger(editor.id).is_on);
}

#[tokio::test]
async fn edits_are_not_run_unattended_until_it_is_switched_on_again() {
    let editor = every_minute().await;
    let mut scheduler = editor.scheduler();
    editor.edit(|workflow| workflow.name = "Renamed".to_owned());
    assert!(!editor.trigger(editor.id).is_behind);
    assert_eq!(runs_at(&mut scheduler, second(60)).await[0].name, "Renamed");

    editor.set("ask", json!({ "prompt": "Half a thou {{ row.text }}" }));
    editor.write_tickets(3);
    assert!(editor.trigger(editor.id).is_behind);
    runs_at(&mut scheduler, second(120)).await;
    assert_eq!(editor.prompts(), ["About ticket 0", "About ticket 1", "About ticket 2"]);

    editor.switch_on(editor.id, second(181)).await;
    assert!(!editor.trigger(editor.id).is_behind);
    assert_eq!(runs_at(&mut scheduler, second(181)).await[0].calls, 3);
}

/// Runs once a minute from `from`, and gives the reason where the last run, and no earlier one, switched it off.
async fn reason_after(runs: i64, from: i64, editor: &Editor, scheduler: &mut Scheduler) -> Option<String> {
    let mut reason = None;
    for minute in from..from + runs {
        assert!(editor.trigger(editor.id).is_on);
        let switched_off = |news| if let News::SwitchedOff { reason, .. } = news { Some(reason) } else { None };
        reason = settle(scheduler, second(60 * minute)).await.into_iter().find_map(switched_off);
    }
    let status = editor.trigger(editor.id);
    assert_eq!((status.is_on, &status.trouble), (reason.is_none(), &reason));
    reason
}

#[tokio::test]
async fn three_runs_in_a_row_without_a_valid_key_credit_or_allowance_switch_it_off_and_say_why() {
    let editor = every_minute().await;
    let mut scheduler = editor.scheduler();
    let bad_key = |_: &Call| Response::error(401, "invalid_api_key", "Incorrect API key");
    editor.provider.set_script(bad_key);
    assert_eq!(reason_after(2, 1, &editor, &mut scheduler).await, None);
    editor.provider.set_script(Call::echo);
    assert_eq!(reason_after(1, 3, &editor, &mut scheduler).await, None);
    editor.write_tickets(3);
    editor.provider.set_script(bad_key);
    assert!(reason_after(3, 4, &editor, &mut scheduler).await.unwrap().contains("mock refused the key"));
    assert!(runs_at(&mut scheduler, second(600)).await.is_empty());

    editor.switch_on(editor.id, second(600)).await;
    editor.provider.set_script(|_| Response::error(429, "insufficient_quota", "You exceeded your current quota"));
    assert!(reason_after(3, 11, &editor, &mut scheduler).await.unwrap().contains("credit or quota at mock is spent"));

    editor.switch_on(editor.id, second(1200)).await;
    editor.engine.save_settings(&Settings { allowance_usd: Some(Usd::ZERO), ..Settings::default() }).unwrap();
    assert!(reason_after(3, 21, &editor, &mut scheduler).await.unwrap().contains("this month's allowance"));
}

#[tokio::test]
async fn a_run_that_cannot_begin_is_in_the_history_with_why_and_leaves_the_trigger_on() {
    let editor = every_minute().await;
    std::fs::remove_file(editor.path("in.csv")).unwrap();
    assert_eq!(reason_after(4, 1, &editor, &mut editor.scheduler()).await, None);
    let run = editor.engine.runs(None, 1).unwrap().remove(0);
    assert!(run.status == RunStatus::Failed && run.message.unwrap().contains("in.csv cannot be read"));
    editor.write_tickets(1);
    let resumed = editor.engine.resume(run.run, None).await.unwrap().finish(drop).await.unwrap();
    assert_eq!((resumed.status, resumed.calls), (RunStatus::Done, 1));
}
