//! Stores positions as the distances between them, which stay as they were when rows are added ahead of them.

use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(
    positions: impl ExactSizeIterator<Item = usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut last = 0;
    serializer.collect_seq(positions.map(|position| position as i64 - std::mem::replace(&mut last, position as i64)))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<impl Iterator<Item = usize>, D::Error> {
    Ok(Vec::<i64>::deserialize(deserializer)?.into_iter().scan(0, |position, step| {
        *position += step;
        Some(*position as usize)
    }))
}
