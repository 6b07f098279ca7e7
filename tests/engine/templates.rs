//! The gallery, as the library screen offers it.

use rowmill_engine::*;

use crate::editor::Editor;

#[tokio::test]
async fn every_template_opens_with_its_data_and_no_problem_and_those_that_say_so_need_no_provider() {
    let editor = Editor::new(0, serde_json::json!({})).await;
    let bare = Engine::open(&editor.path("bare")).unwrap();
    let gallery = templates();
    assert_eq!(gallery[0].id, "sort-tickets");
    for entry in gallery {
        for (engine, is_ready) in [(&editor.engine, true), (&bare, !entry.needs_provider)] {
            let id = engine.create_from_template(entry.id).unwrap();
            let problems = engine.outline(Job::of_saved(id)).await.unwrap().problems;
            assert_eq!(problems.is_empty(), is_ready, "{}: {problems:?}", entry.id);
        }
    }
}

#[tokio::test]
async fn a_second_copy_of_a_template_leaves_edited_sample_data_alone() {
    let editor = Editor::new(0, serde_json::json!({})).await;
    let sample = editor.path("home/samples/clean-contacts/contacts.csv");
    editor.engine.create_from_template("clean-contacts").unwrap();
    let own = "name,email,phone,postcode\nada,ada@example.com,1,n1\n";
    std::fs::write(&sample, own).unwrap();
    let id = editor.engine.create_from_template("clean-contacts").unwrap();
    assert_eq!(editor.run_job(Job::of_saved(id)).await.status, RunStatus::Done);
    assert_eq!(std::fs::read_to_string(&sample).unwrap(), own);
    assert!(sample.with_file_name("clean-contacts.xlsx").exists());
}
