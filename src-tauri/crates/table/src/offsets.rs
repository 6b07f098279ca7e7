use serde::{Deserialize, Serialize};

/// Positions that never decrease, at four bytes each however large they grow.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Offsets {
    low: Vec<u32>,
    /// For each multiple of 4 GiB, the index of the first position that reaches it.
    carries: Vec<usize>,
}

impl Offsets {
    pub fn len(&self) -> usize {
        self.low.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> usize {
        let high = self.carries.partition_point(|first| *first <= index) as u64;
        (high << 32 | u64::from(self.low[index])) as usize
    }

    #[inline]
    pub fn push(&mut self, position: usize) {
        while (self.carries.len() as u64) < position as u64 >> 32 {
            self.carries.push(self.low.len());
        }
        self.low.push(position as u32);
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn positions_beyond_four_gibibytes_come_back_whole() {
        let positions = [0, 7, (1 << 32) - 1, 1 << 32, (1 << 32) + 7, 5 << 32];
        let mut offsets = Offsets::default();
        positions.into_iter().for_each(|position| offsets.push(position));
        assert_eq!(std::array::from_fn(|index| offsets.get(index)), positions);
    }
}
