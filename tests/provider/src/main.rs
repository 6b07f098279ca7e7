//! The scripted provider as a program, for tests of the window.
//!
//! `scripted-provider [--latency-ms N] [--per-minute N] [--key K]` prints its base URL, and serves until it is ended.
//! It echoes each prompt, except that one holding `[malformed]` gets prose, and that it knows the answers about the
//! templates' sample data. A POST to `/end-batches` completes the batches that are under way.
//! The latency is for each row of a call, and calls beyond `--per-minute` are refused.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use scripted_provider::{Provider, Response};

/// How far ahead of its even pace a client may get.
const BURST: Duration = Duration::from_secs(1);

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let option = |name: &str| arguments.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1].as_str());
    let number = |name: &str| option(name).map(|text| text.parse::<u32>().expect("the option takes a whole number"));
    let latency = u64::from(number("--latency-ms").unwrap_or(0));
    let interval = number("--per-minute").map_or(Duration::ZERO, |calls| Duration::from_secs(60) / calls);
    let next_turn = Mutex::new(Instant::now());
    let provider = Provider::start(move |call| {
        let (mut turn, now) = (next_turn.lock(), Instant::now());
        if *turn > now + BURST {
            let wait = *turn - now - BURST;
            return Response::error(429, "rate_limit_exceeded", "Slow down.")
                .header("retry-after-ms", wait.as_millis());
        }
        *turn = now.max(*turn) + interval;
        let latency = latency * call.packed_rows().len().max(1) as u64;
        let is_malformed = call.prompt().contains("[malformed]");
        if is_malformed { call.say("Here is what I think of it.") } else { call.about_samples() }.after_ms(latency)
    });
    if let Some(key) = option("--key") {
        provider.require_key(key);
    }
    println!("{}", provider.url());
    loop {
        std::thread::park();
    }
}
