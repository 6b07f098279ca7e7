use scripted_provider::{Response, Site};

use super::*;

#[tokio::test]
async fn new_tickets_are_drafted_every_monday_and_posted_once_also_while_an_earlier_monday_waits() {
    let (editor, desk) = (Editor::new(0, json!({})).await, Site::start(|_| Response::raw(201, "{}")));
    let id = editor.engine.create_from_template("weekly-replies").unwrap();
    let own = editor.engine.open_workflow(id).unwrap().to_json().replace("https://helpdesk.example", &desk.url);
    editor.engine.save_workflow(id, &serde_json::from_str(&own).unwrap()).unwrap();
    let week = |number: i64| second(number * 7 * 86_400 + 2 * 86_400);
    editor.switch_on(id, week(0)).await;
    let mut scheduler = editor.scheduler();
    let mut statuses_at = async |now| Vec::from_iter(runs_at(&mut scheduler, now).await.iter().map(|run| run.status));
    let waiting = || Vec::from_iter(editor.engine.inbox().unwrap().iter().map(|entry| entry.id));
    let posted = || {
        let mut tickets = Vec::from_iter(desk.visits().iter().map(|visit| visit.target[9..15].to_owned()));
        tickets.sort();
        tickets
    };
    assert_eq!(statuses_at(week(1)).await, [RunStatus::Waiting]);
    let first = waiting()[0];

    let older = editor.path("home/samples/weekly-replies/tickets-week-1.csv");
    let export = std::fs::read_to_string(&older).unwrap() + "T-3105,Lea Moreau,Where is my parcel?\n";
    std::fs::File::options().append(true).open(&older).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    std::fs::write(older.with_file_name("tickets-week-2.csv"), export).unwrap();
    assert_eq!(statuses_at(week(2)).await, [RunStatus::Waiting]);
    let later = waiting().into_iter().find(|request| *request != first).unwrap();
    assert_eq!([first, later].map(|request| editor.engine.asks(request, 1, 10).unwrap().len()), [4, 1]);
    assert_eq!((editor.provider.count(), desk.count()), (5, 0));

    let decide = |request, rows, decision| editor.engine.decide(request, rows, Some(decision), week(2)).unwrap();
    decide(later, None, Decision::Approved);
    decide(first, Some(vec![2]), Decision::Rejected);
    decide(first, Some(vec![1, 3, 4]), Decision::Approved);
    assert_eq!(statuses_at(week(2) + SignedDuration::from_mins(1)).await, [RunStatus::Done, RunStatus::Done]);
    assert_eq!(posted(), ["T-3101", "T-3103", "T-3104", "T-3105"]);

    assert_eq!(statuses_at(week(3)).await, [RunStatus::Done]);
    assert_eq!((editor.provider.count(), desk.count(), waiting().len()), (5, 4, 0));
}
