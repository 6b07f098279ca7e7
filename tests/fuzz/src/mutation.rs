//! Changing JSON so that it stays JSON, as few changes to its bytes would.

use fastrand::Rng;
use serde_json::{Value, json};

/// How much a text may grow in one change.
const ROOM: usize = 64;

/// `input` with one value changed. None where it is not JSON, and now and then where it is.
pub fn mutate_json(input: &[u8], seed: u32, mutate_bytes: fn(&mut [u8], usize, usize) -> usize) -> Option<Vec<u8>> {
    let mut random = Rng::with_seed(seed.into());
    let mut root: Value = serde_json::from_slice(input).ok().filter(|_| random.u8(..8) > 0)?;
    let elsewhere = somewhere_in(&mut root, &mut random).clone();
    match (somewhere_in(&mut root, &mut random), random.u8(..4)) {
        (Value::String(text), 1..) => {
            let mut bytes = [text.as_bytes(), &[0; ROOM]].concat();
            let size = mutate_bytes(&mut bytes, text.len(), text.len() + ROOM);
            *text = String::from_utf8_lossy(&bytes[..size]).into_owned();
        }
        (Value::Array(items), 1..) if !items.is_empty() => items.push(items[random.usize(..items.len())].clone()),
        (Value::Object(entries), 1) => entries.retain(|_, _| random.u8(..4) > 0),
        (Value::Object(entries), 2..) => entries.extend(elsewhere.as_object().cloned().unwrap_or_default()),
        (value, _) => {
            let odd =
                json!([null, true, 0, -1, 5.0, 0.5, 1e300, u64::MAX, "", " ", [], {}, [[]], elsewhere, elsewhere]);
            *value = random.choice(odd.as_array()?)?.clone();
        }
    }
    serde_json::to_vec(&root).ok()
}

fn somewhere_in<'a>(value: &'a mut Value, random: &mut Rng) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|entries| entries.len())).unwrap_or(0);
    if count == 0 || random.u8(..8) == 0 {
        return value;
    }
    let inner = match value {
        Value::Object(entries) => entries.values_mut().nth(random.usize(..count)).expect("it is within the count"),
        items => &mut items[random.usize(..count)],
    };
    somewhere_in(inner, random)
}
