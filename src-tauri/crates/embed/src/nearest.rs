//! Finding the nearest of many vectors, each of which is kept in a byte per dimension.

const SCALE_BYTES: usize = size_of::<f32>();

/// A quarter of the size: a scale, and then each value as a multiple of it.
pub fn pack(vector: &[f32]) -> Vec<u8> {
    let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most)) / f32::from(i8::MAX);
    let multiples = vector.iter().map(|value| ((value / scale).round() as i8).cast_unsigned());
    scale.to_le_bytes().into_iter().chain(multiples).collect()
}

/// Vectors that [`pack`] made, end to end. Tens of thousands are compared in milliseconds, so none is passed over.
#[derive(Default)]
pub struct VectorSet {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl VectorSet {
    pub fn push(&mut self, packed: &[u8]) {
        self.bytes.extend_from_slice(packed);
        self.ends.push(self.bytes.len());
    }

    /// The positions of the `count` that are most like `packed`, the nearest first, and among equals the earliest.
    pub fn nearest(&self, packed: &[u8], count: usize) -> Vec<usize> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let scores = starts.zip(&self.ends).map(|(start, &end)| likeness(&self.bytes[start..end], packed));
        let mut scored: Vec<(usize, f32)> = scores.enumerate().collect();
        let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if count < scored.len() {
            scored.select_nth_unstable_by(count, order);
            scored.truncate(count);
        }
        scored.sort_unstable_by(order);
        scored.into_iter().map(|(position, _)| position).collect()
    }
}

fn likeness(a: &[u8], b: &[u8]) -> f32 {
    let (Some((scale_a, a)), Some((scale_b, b))) =
        (a.split_first_chunk::<SCALE_BYTES>(), b.split_first_chunk::<SCALE_BYTES>())
    else {
        return f32::MIN;
    };
    let dot: i32 = a.iter().zip(b).map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed())).sum();
    dot as f32 * f32::from_le_bytes(*scale_a) * f32::from_le_bytes(*scale_b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::{direction, dot};

    #[test]
    fn packed_vectors_rank_as_the_exact_ones_do_to_within_rounding() {
        let vector = |seed: usize| {
            direction([Vec::from_iter((0..384).map(|at| ((seed * 384 + at) as f32).powi(2).rem_euclid(97.3) - 48.0))])
        };
        let (all, mut set) = (Vec::from_iter((0..200).map(vector)), VectorSet::default());
        all.iter().for_each(|one| set.push(&pack(one)));
        for query in &all[..20] {
            let exact = Vec::from_iter(set.nearest(&pack(query), 200).into_iter().map(|at| dot(&all[at], query)));
            assert!(exact[0] > 0.999 && exact.windows(2).all(|pair| pair[0] > pair[1] - 0.005));
            assert_eq!(set.nearest(&pack(query), 5), set.nearest(&pack(query), 200)[..5]);
        }
    }
}
