//! The scripted provider as a program, for tests of the window.
//!
//! `scripted-provider [--latency-ms N] [--key K]` prints its base URL, and serves until it is ended.
//! It echoes each prompt, except that one holding `[malformed]` gets prose, and that it knows the answers about the
//! templates' sample data. A POST to `/end-batches` completes the batches that are under way.

use scripted_provider::Provider;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let option = |name: &str| arguments.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1].as_str());
    let latency = option("--latency-ms").map_or(0, |text| text.parse().expect("--latency-ms takes a whole number"));
    let provider = Provider::start(move |call| {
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
