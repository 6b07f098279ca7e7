//! Keys, tokens and passwords that were typed into a workflow, where a named secret belongs.
//!
//! They are taken out as a workflow is read, saved or exported. What takes their place is a problem, so
//! nothing runs on text that is not the user's.

mod patterns;
mod spellings;
mod texts;

use std::ops::Range;

use rowmill_llm::Secret;
use serde_json::Value;

pub(crate) use patterns::{Likeness, Spot, is_credential_header};
pub(crate) use spellings::Spellings;
pub(crate) use texts::{Place, edit_texts};

use crate::workflow::Workflow;

pub const REMOVED: &str = "REMOVED_KEY";
pub const CURE: &str = "A key or a password was typed here, and Rowmill does not keep it. Use a named secret, \
                        from Settings or rowmill secret add, which only a web request or a script can send.";

/// Finds what is at least so like a key, and the `known` ones whatever they look like.
#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a> {
    pub least: Likeness,
    pub known: &'a [Secret],
}

impl<'a> Sieve<'a> {
    pub fn certain(known: &'a [Secret]) -> Sieve<'a> {
        Sieve { least: Likeness::Certain, known }
    }

    /// In order, and apart from each other.
    pub fn find(&self, text: &str, spot: Spot) -> Vec<Range<usize>> {
        let mut found = patterns::find(text, spot, self.least);
        for key in self.known.iter().map(Secret::expose) {
            found.extend(text.match_indices(key).map(|(start, _)| start..start + key.len()));
        }
        found.retain(|key| &text[key.clone()] != REMOVED);
        found.sort_by_key(|key| key.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        found
    }

    /// Rows are full of long ids, so those count as no keys there.
    pub fn find_at(&self, text: &str, place: &Place) -> Vec<Range<usize>> {
        let least = if place.is_data { self.least.max(Likeness::Likely) } else { self.least };
        Sieve { least, ..*self }.find(text, place.spot)
    }

    /// `text` without its keys, if it has any.
    pub fn cleaned(&self, text: &str, place: &Place) -> Option<String> {
        let keys = self.find_at(text, place);
        let mut kept = (!keys.is_empty()).then(|| text.to_owned())?;
        keys.into_iter().rev().for_each(|key| kept.replace_range(key, REMOVED));
        Some(kept)
    }

    pub fn clean(&self, workflow: Workflow) -> Workflow {
        edit_texts(workflow, &mut |place, text| {
            if let Some(kept) = self.cleaned(text, place) {
                *text = kept;
            }
        })
    }

    /// For text that is kept outside any workflow, where nothing could later mark a key's absence.
    pub fn require_none(&self, text: &str, is_sent: bool) -> Result<(), String> {
        let is_clean = self.find(text, Spot { is_sent, ..Spot::default() }).is_empty() && !text.contains(REMOVED);
        if is_clean { Ok(()) } else { Err(CURE.to_owned()) }
    }
}

pub(crate) fn was_removed_from(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains(REMOVED),
        Value::Array(items) => items.iter().any(was_removed_from),
        Value::Object(entries) => entries.values().any(was_removed_from),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_whatever_surrounds_it() {
        const PIECES: [&str; 14] =
            [" ", "é", "“", "'", "\n", "://", "@", ":", "?token=", "Bearer ", "key: ", "a1b2c3", "{{ row.x }}", "&"];
        const KEYS: [&str; 3] = ["ghp_Zq1x8Lw3Vn7Rt2Yb6Kd9Hs4Fj5Gm0Pc", "AKIAZQ1X8LW3VN7RT2YB", "plum Zq orchard"];
        let (mut random, known) = (fastrand::Rng::with_seed(6), [Secret::new(KEYS[2])]);
        for _ in 0..2000 {
            let [before, after] = [(); 2].map(|()| (0..6).filter_map(|_| random.choice(PIECES)).collect::<String>());
            let text = format!("{before} {}{after}", random.choice(KEYS).unwrap());
            let place = Place { spot: Spot { is_sent: random.bool(), ..Spot::default() }, ..Place::default() };
            let sieve = Sieve { least: random.choice([Likeness::Certain, Likeness::Possible]).unwrap(), known: &known };
            let kept = sieve.cleaned(&text, &place).unwrap();
            assert!(!kept.to_lowercase().contains("zq") && kept.contains(REMOVED), "{text:?} gave {kept:?}");
        }
    }
}
