use std::fs;
use std::path::Path;
use std::sync::Arc;

use rowmill_embed::{Embedder, Error, Variant, download_from, is_present};
use tempfile::TempDir;
use tokio::net::TcpSocket;
use tokio::sync::Notify;

use crate::mirror::{Mirror, Quirk};
use crate::models::{ENGLISH, FILES};

fn ignore_progress(_: u64, _: u64) {}

#[track_caller]
fn assert_works(folder: &Path) {
    assert_eq!(Embedder::load(folder).unwrap().embed(&["hello"]), ENGLISH.embed(&["hello"]));
}

#[track_caller]
fn assert_holds_only_the_lock(folder: &Path) {
    let names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names, [".download.lock"]);
}

#[tokio::test]
async fn a_download_reports_its_progress_and_gives_a_working_model() {
    let (mirror, parent) = (Mirror::start(Quirk::None).await, TempDir::new().unwrap());
    let folder = parent.path().join("models/default");
    let mut reports = Vec::new();
    let progress = |done, total| {
        assert!(!is_present(&folder));
        reports.push((done, total));
    };
    mirror.download(&folder, progress).await.unwrap();

    let total = Variant::Default.download_bytes();
    assert!(reports.is_sorted());
    assert_eq!((reports.first(), reports.last()), (Some(&(0, total)), Some(&(total, total))));
    assert_works(&folder);
}

#[tokio::test]
async fn a_mirror_with_only_the_main_branch_will_do() {
    let folder = TempDir::new().unwrap();
    Mirror::start(Quirk::OnlyMainBranch).await.download(folder.path(), ignore_progress).await.unwrap();
    assert_works(folder.path());
}

#[tokio::test]
async fn a_failed_download_says_why_and_leaves_no_files() {
    for (quirk, reason) in [
        (Quirk::Refuses, "503 Service Unavailable for model.safetensors"),
        (Quirk::ChangesAByte, "not the expected file"),
        (Quirk::SendsTooLittle, "not the expected file"),
        (Quirk::NeverEnds, "not the expected file"),
        (Quirk::HangsUp, "the connection was lost"),
    ] {
        let folder = TempDir::new().unwrap();
        let error = Mirror::start(quirk).await.download(folder.path(), ignore_progress).await.unwrap_err();
        assert!(error.to_string().contains(reason), "{quirk:?}: {error}");
        assert_holds_only_the_lock(folder.path());
    }
}

#[tokio::test]
async fn being_offline_suggests_a_folder_and_shows_no_password() {
    // Bound but not listening, so that no other server can have the port.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let (endpoint, folder) = (format!("http://ann:hunter2@{}", socket.local_addr().unwrap()), TempDir::new().unwrap());
    let error = download_from(&endpoint, Variant::Default, folder.path(), ignore_progress).await.unwrap_err();
    let message = error.to_string();
    assert!(message.contains("cannot be reached") && message.contains("choose a folder"), "{message}");
    assert!(!message.contains("hunter2"), "{message}");
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_is_not_blamed_on_the_network() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let outcome = Mirror::start(Quirk::None).await.download(file.path(), ignore_progress).await;
    assert!(matches!(outcome, Err(Error::Save { .. })), "{outcome:?}");
}

#[tokio::test]
async fn a_cancelled_download_leaves_no_files_and_can_be_repeated() {
    let (mirror, folder, under_way) = (Mirror::start(Quirk::Stalls).await, TempDir::new().unwrap(), Notify::new());
    let progress = |done, _| {
        if done > 2_000_000 {
            under_way.notify_one();
        }
    };
    tokio::select! {
        outcome = mirror.download(folder.path(), progress) => panic!("it ended with {outcome:?}"),
        () = under_way.notified() => {}
    }
    assert_holds_only_the_lock(folder.path());

    Mirror::start(Quirk::None).await.download(folder.path(), ignore_progress).await.unwrap();
    assert_works(folder.path());
}

#[tokio::test]
async fn two_downloads_at_once_fetch_each_file_once() {
    let (mirror, folder) = (Arc::new(Mirror::start(Quirk::None).await), TempDir::new().unwrap());
    let spawn = || {
        let (mirror, folder) = (mirror.clone(), folder.path().to_owned());
        tokio::spawn(async move { mirror.download(&folder, ignore_progress).await })
    };
    for download in [spawn(), spawn()] {
        download.await.unwrap().unwrap();
    }
    assert_eq!(mirror.served(), FILES);
    assert_works(folder.path());
}

#[tokio::test]
async fn downloading_again_mends_a_damaged_file_and_clears_what_a_crash_left() {
    let (mirror, folder) = (Mirror::start(Quirk::None).await, TempDir::new().unwrap());
    mirror.download(folder.path(), ignore_progress).await.unwrap();
    fs::write(folder.path().join("tokenizer.json"), "{").unwrap();
    let leftovers = folder.path().join(".download");
    fs::create_dir(&leftovers).unwrap();
    fs::write(leftovers.join("model.safetensors"), "half").unwrap();

    mirror.download(folder.path(), ignore_progress).await.unwrap();
    assert_eq!(mirror.served()[FILES.len()..], ["tokenizer.json"]);
    assert!(!leftovers.exists());
    assert_works(folder.path());
}
