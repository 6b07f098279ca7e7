#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use rowmill_fuzz::{Target, mutate_json};

static TARGET: LazyLock<Target> = LazyLock::new(|| Target::named(&std::env::var("FUZZ_TARGET").unwrap_or_default()));

fuzz_target!(
    init: {
        let corpus = std::env::args().nth(1).unwrap_or_default();
        for (number, seed) in TARGET.seeds.iter().enumerate() {
            // Given one input to try again, there is no folder to put seeds in.
            std::fs::write(format!("{corpus}/seed-{number}"), seed).ok();
        }
    },
    |input: &[u8]| (TARGET.run)(input)
);

fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    match mutate_json(&input[..size], seed, fuzzer_mutate).filter(|mutated| mutated.len() <= most) {
        Some(mutated) => {
            input[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        None => fuzzer_mutate(input, size, most),
    }
});
