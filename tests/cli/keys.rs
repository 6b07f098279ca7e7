//! Secrets stay in the keychain.

use scripted_provider::{Call, Provider, Response};
use serde_json::json;

use crate::desk::*;

/// Runs a shell script with a keychain of its own, in which `$R` is the command.
#[cfg(target_os = "linux")]
pub fn with_keychain(desk: &Desk, script: &str) -> Outcome {
    let script =
        format!("set -e; printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null; {script}");
    let mut command = desk.command("dbus-run-session");
    command.args(["--", "bash", "-c", &script]).env("R", ROWMILL).env("URL", desk.provider.url());
    command
        .envs(["HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, desk.path(""))))
        .output()
        .unwrap()
        .into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_key_lives_in_the_keychain_and_goes_with_its_provider() {
    let desk = Desk::bare();
    desk.provider.require_key(KEY);
    desk.tickets(2);
    desk.flow(json!({}));
    let script =
        "echo $TEST_KEY | $R provider add mock --kind openai-compatible --model small --base-url $URL --key-stdin
        $R provider test mock; $R provider list --json; $R run flow.json
        secret-tool search --all service rowmill 2>&1 | grep -c '^secret'
        $R provider remove mock
        secret-tool search --all service rowmill 2>&1 | wc -l";
    let outcome = with_keychain(&desk, script).exits(0);
    assert!(outcome.stdout.contains("mock/large") && outcome.stdout.ends_with("\n1\n0\n"), "{}", outcome.stdout);
    assert_eq!(desk.column("out.csv", "result"), ["ticket 0", "ticket 1"]);
    assert!(!(outcome.stdout + &outcome.stderr).contains(KEY));
    desk.assert_no_file_holds(KEY);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_keychain_the_message_says_what_to_do() {
    let desk = Desk::bare();
    desk.tickets(2);
    desk.flow(json!({}));
    let add =
        "echo $TEST_KEY | $R provider add mock --kind openai-compatible --model small --base-url $URL --key-stdin";
    let mut without = desk.command("bash");
    let without = without.args(["-c", add]).env("R", ROWMILL).env("URL", desk.provider.url()).output().unwrap();
    Outcome::from(without).exits(1).says(&["no keychain", "--key-env"]);

    with_keychain(&desk, add).exits(0);
    desk.run("").exits(2).says(&["ask: The key for mock", "no keychain"]);
    assert_eq!(desk.provider.count(), 0);
}

#[test]
fn an_unset_key_variable_is_found_before_any_call() {
    let desk = Desk::bare();
    desk.add_provider("mock", desk.provider.url(), "--key-env UNSET_KEY").exits(0);
    desk.tickets(1);
    desk.flow(json!({}));
    desk.rowmill("check flow.json").exits(2).says(&["ask: ", "UNSET_KEY is not set"]);
    desk.rowmill("quote flow.json").exits(0);
}

#[test]
fn a_key_that_the_provider_echoes_appears_nowhere() {
    let desk = Desk::with_concurrency(1);
    desk.tickets(3);
    desk.flow(json!({}));
    desk.script(|call| match (call.number, call.key.as_deref().unwrap()) {
        (0, key) => call.say(&format!("Your key is {key}")),
        (1, key) => Response::error(400, "bad", &format!("Bad request from {key}")),
        (_, key) => Response::error(401, "invalid_api_key", &format!("Incorrect key: {key}")),
    });
    let paused = desk.run("").exits(4);
    desk.script(Call::echo);
    let resumed = desk.rowmill(&format!("resume {}", paused.run_id())).exits(0);
    assert_eq!(desk.column("out.csv", "result")[0], "Your key is [redacted]");
    assert!(![paused.stdout, paused.stderr, resumed.stderr].concat().contains(KEY));
    desk.assert_no_file_holds(KEY);
}

#[test]
fn a_key_does_not_follow_a_redirect() {
    let (desk, elsewhere) = (Desk::new(), Provider::start(Call::echo));
    desk.tickets(1);
    desk.flow(json!({}));
    let target = format!("{}/chat/completions", elsewhere.url());
    desk.script(move |_| Response::raw(307, "").header("location", &target));
    desk.run("").exits(4);
    assert_eq!(elsewhere.count(), 0);
}

#[test]
fn a_key_in_the_wrong_place_is_refused_and_not_kept() {
    let desk = Desk::bare();
    let in_url = desk.provider.url().replace("//", &format!("//user:{KEY}@"));
    for (url, options) in [(in_url.as_str(), String::new()), (desk.provider.url(), format!("--key-env {KEY}"))] {
        assert!(!desk.add_provider("mock", url, &options).exits(2).stderr.contains(KEY));
    }
    desk.assert_no_file_holds(KEY);
}

#[test]
fn the_log_tells_of_runs_and_quotes_no_row() {
    let desk = Desk::new();
    desk.texts(["confidential matter"]);
    desk.flow(json!({}));
    desk.script(|call| Response::error(400, "bad", &format!("Cannot handle {}", call.prompt())));
    desk.run("").exits(3);
    let log = std::fs::read_to_string(&files_under(&desk.home().join("logs"))[0]).unwrap();
    assert!(log.contains("a call failed") && log.contains("Incomplete") && !log.contains("confidential"), "{log}");
}

#[cfg(unix)]
#[test]
fn the_library_is_readable_by_its_owner_only() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    let mode = |name| desk.home().join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(""), mode("rowmill.db")), (0o700, 0o600));
}
