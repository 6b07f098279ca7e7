use rten_gemm::{GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::config::Config;
use super::ops::{Linear, matrix, multiply};
use super::weights::Weights;
use crate::Error;

/// Self-attention: the only step in which tokens meet, and they meet only those of their own window.
pub(super) struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    width: usize,
    head_width: usize,
}

impl Attention {
    pub fn load(weights: &Weights, name: &str, config: &Config) -> Result<Attention, Error> {
        let width = config.hidden_size;
        let linear = |part| Linear::load(weights, &format!("{name}.{part}"), width, width);
        let head_width = width / config.num_attention_heads;
        Ok(Attention { query: linear("query")?, key: linear("key")?, value: linear("value")?, width, head_width })
    }

    pub fn apply(&self, states: &[f32], lengths: &[usize]) -> Vec<f32> {
        let Attention { width, head_width, .. } = *self;
        let projections = [&self.query, &self.key, &self.value].map(|linear| linear.apply(states));
        let scaled = GemmOptions { alpha: (head_width as f32).sqrt().recip(), ..GemmOptions::default() };

        let mut output = vec![0.0; states.len()];
        let mut window_start = 0;
        for &length in lengths {
            let mut scores = vec![0.0; length * length];
            let mut mixed = vec![0.0; length * head_width];
            for start in (window_start..window_start + width).step_by(head_width) {
                let [queries, keys, values] =
                    projections.each_ref().map(|all| matrix(&all[start..], [length, head_width], width));
                multiply(queries, GemmInputB::Unpacked(keys.transposed()), scaled.clone(), &mut scores);
                for row in scores.chunks_exact_mut(length) {
                    Softmax::new_mut(row).dispatch();
                }
                let shares = matrix(&scores, [length, length], length);
                multiply(shares, GemmInputB::Unpacked(values), GemmOptions::default(), &mut mixed);
                for (token, row) in output[start..].chunks_mut(width).zip(mixed.chunks_exact(head_width)) {
                    token[..head_width].copy_from_slice(row);
                }
            }
            window_start += length * width;
        }
        output
    }
}
