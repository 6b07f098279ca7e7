use super::*;

/// The times, looked at every ten minutes for two days from `start`, at which a run began.
async fn times_fired(timetable: Value, start: &str) -> Vec<String> {
    let editor = Editor::timetabled(timetable).await;
    editor.switch_on(editor.id, at(start)).await;
    let (mut scheduler, mut times) = (editor.scheduler(), Vec::new());
    for now in (0..2 * 144).map(|step| at(start) + SignedDuration::from_mins(10 * step)) {
        times.extend(runs_at(&mut scheduler, now).await.iter().map(|_| now.strftime("%d %H:%M").to_string()));
    }
    times
}

#[tokio::test]
async fn a_time_that_the_clocks_skip_in_spring_runs_once() {
    let daily = json!({ "repeat": "day", "at": "02:30", "timeZone": "America/New_York" });
    assert_eq!(times_fired(daily, "2027-03-14T00:00Z").await, ["14 07:30", "15 06:30"]);
}

#[tokio::test]
async fn a_time_that_the_clocks_repeat_in_autumn_runs_once() {
    let daily = json!({ "repeat": "day", "at": "01:30", "timeZone": "America/New_York" });
    assert_eq!(times_fired(daily, "2027-11-07T00:00Z").await, ["07 05:30", "08 06:30"]);
}

#[tokio::test]
async fn times_that_were_missed_run_once_at_the_next_launch_and_a_clock_turned_back_repeats_none() {
    let mut editor = Editor::timetabled(json!({ "timeZone": "UTC" })).await;
    editor.switch_on(editor.id, at("2027-03-01T10:00Z")).await;
    assert!(runs_at(&mut editor.scheduler(), at("2027-03-08T08:59Z")).await.is_empty());
    editor.reopen();
    let mut scheduler = editor.scheduler();
    let [run] = &runs_at(&mut scheduler, at("2027-03-24T12:00Z")).await[..] else { panic!("not one run") };
    assert_eq!(
        (run.status, run.started_by.as_deref(), run.cap_usd),
        (RunStatus::Done, Some("its timetable"), TERMS.cap_usd)
    );
    assert_eq!(editor.column_in(run, "when", "date"), ["2027-03-22"]);
    for now in ["2027-03-24T12:01Z", "2027-03-15T09:00Z", "2027-03-22T09:00Z"] {
        assert!(runs_at(&mut scheduler, at(now)).await.is_empty());
    }
    assert_eq!(
        editor.engine.trigger(editor.id, at("2027-03-24T12:00Z")).unwrap().unwrap().next_at,
        Some(at("2027-03-29T09:00Z"))
    );
}

#[tokio::test]
async fn two_schedulers_on_one_library_run_each_time_once_and_the_second_takes_over() {
    let editor = Editor::timetabled(json!({ "repeat": "minutes", "minutes": 1 })).await;
    editor.switch_on(editor.id, second(0)).await;
    let (mut app, mut serve) = (editor.scheduler(), Scheduler::new(&Engine::open(&editor.path("home")).unwrap()));
    let (here, there) = tokio::join!(runs_at(&mut app, second(60)), runs_at(&mut serve, second(60)));
    assert_eq!(here.len() + there.len(), 1);
    let (owner, mut other) = if here.is_empty() { (serve, app) } else { (app, serve) };
    assert!(runs_at(&mut other, second(120)).await.is_empty());
    drop(owner);
    while runs_at(&mut other, second(120)).await.is_empty() {}
    assert_eq!(editor.engine.runs(None, 10).unwrap().len(), 2);
}

#[tokio::test]
async fn times_that_come_during_a_run_wait_for_it_as_one_and_another_process_can_follow_and_stop_it() {
    let editor = Editor::timetabled(json!({ "repeat": "minutes", "minutes": 1 })).await;
    editor.write_tickets(20);
    let (_gate, closed) = tokio::sync::watch::channel(false);
    editor.provider.set_script(move |call| call.echo().when_open(&closed));
    editor.switch_on(editor.id, second(0)).await;
    let (mut scheduler, window) = (editor.scheduler(), Engine::open(&editor.path("home")).unwrap());
    let mut follower = window.follow(std::time::SystemTime::now());
    scheduler.look(second(60)).await.unwrap();
    let is_asking = |live: &LiveRun| !live.is_here && live.progress["nodes"]["ask"]["total"] == 20;
    while !follower.next().await.unwrap().running.iter().any(is_asking) {}

    for now in [120, 180] {
        scheduler.look(second(now)).await.unwrap();
    }
    assert_eq!((editor.count("runs"), editor.trigger(editor.id).queued), (1, 1));
    let refusal = window.start(Job::of_saved(editor.id)).await.err().unwrap();
    assert_eq!(refusal.to_string(), "This workflow is running already, as run 1.");

    window.stop(editor.id);
    window.stop(editor.id);
    let ended = loop {
        if let Some(report) = follower.next().await.unwrap().ended.pop() {
            break report;
        }
    };
    assert_eq!(ended.status, RunStatus::Stopped);
    editor.provider.set_script(scripted_provider::Call::echo);
    scheduler.hear().await;
    assert_eq!(runs_at(&mut scheduler, second(180)).await.len(), 1);
}

#[tokio::test]
async fn a_timetable_shows_its_next_times_and_names_what_is_wrong_with_it() {
    let editor = Editor::timetabled(json!({ "days": ["friday", "tuesday"], "at": "7:05" })).await;
    let outline = editor.engine.outline(Job::of_saved(editor.id)).await.unwrap();
    let shown = &outline.nodes[&NodeId::from("when")];
    assert_eq!(shown.summary, "Starts every Tuesday, Friday at 7:05");
    assert_eq!([", 07:05", "Tuesday", "Friday"].map(|word| shown.notes[0].matches(word).count()), [4, 2, 2]);
    for (setting, bad, good) in [
        ("at", json!("25:00"), json!("09:00")),
        ("days", json!([]), json!(["monday"])),
        ("timeZone", json!("Mars/Olympus"), json!("UTC")),
        ("until", json!("soon"), json!(null)),
        ("minutes", json!(0), json!(5)),
    ] {
        editor.set("when", json!({ setting: bad }));
        let problems = editor.engine.outline(Job::of_saved(editor.id)).await.unwrap().problems;
        assert_eq!(problems.iter().map(|problem| problem.setting.as_deref()).collect::<Vec<_>>(), [Some(setting)]);
        editor.set("when", json!({ setting: good }));
    }
}
