use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::steps;

/// How many positions share an entry of `blocks`.
const BLOCK: usize = 64;

/// Positions that never decrease, at little over two bytes each however large they grow. Most cells
/// are a few bytes long, so a table's positions would otherwise take as much memory as its text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Offsets {
    low: Vec<u16>,
    /// For each multiple of 64 KiB, the index of the first position that reaches it.
    carries: Vec<usize>,
    /// How many carries there are up to the start of each block, which spares a search among them.
    blocks: Vec<usize>,
}

impl Offsets {
    pub fn len(&self) -> usize {
        self.low.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> usize {
        let mut high = self.blocks[index / BLOCK];
        while self.carries.get(high).is_some_and(|first| *first <= index) {
            high += 1;
        }
        high << u16::BITS | usize::from(self.low[index])
    }

    #[inline]
    pub fn push(&mut self, position: usize) {
        while self.carries.len() < position >> u16::BITS {
            self.carries.push(self.low.len());
        }
        if self.low.len().is_multiple_of(BLOCK) {
            self.blocks.push(self.carries.len());
        }
        self.low.push(position as u16);
    }
}

impl Serialize for Offsets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        steps::serialize((0..self.len()).map(|index| self.get(index)), serializer)
    }
}

impl<'de> Deserialize<'de> for Offsets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Offsets, D::Error> {
        let mut offsets = Offsets::default();
        steps::deserialize(deserializer)?.for_each(|position| offsets.push(position));
        Ok(offsets)
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn positions_come_back_whole_however_far_apart(
            steps in prop::collection::vec(prop_oneof![0..3_usize, 65_534..65_538_usize, 0..1_usize << 27], 0..300),
        ) {
            let (mut offsets, mut positions) = (Offsets::default(), Vec::new());
            for step in steps {
                positions.push(positions.last().unwrap_or(&0) + step);
                offsets.push(positions[positions.len() - 1]);
            }
            prop_assert_eq!(Vec::from_iter((0..offsets.len()).map(|index| offsets.get(index))), positions);
        }
    }
}
