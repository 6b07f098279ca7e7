//! A webhook's token. The library keeps only its hash.

use std::fmt::Write;

use subtle::ConstantTimeEq;

use crate::{Error, Result};

/// By this a token that is pasted into a workflow is known for a key.
const PREFIX: &str = "rmhook_";

pub fn new() -> Result<String> {
    let mut bytes = [0_u8; 24];
    getrandom::fill(&mut bytes).map_err(|error| Error::Failed(format!("No token could be made: {error}.")))?;
    Ok(bytes.iter().fold(PREFIX.to_owned(), |mut token, byte| {
        write!(token, "{byte:02x}").expect("a string takes any text");
        token
    }))
}

pub fn hash(token: &str) -> [u8; 32] {
    blake3::hash(token.as_bytes()).into()
}

pub fn matches(token: &str, known: &[u8; 32]) -> bool {
    hash(token).ct_eq(known).into()
}
