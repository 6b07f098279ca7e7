use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::attention::Attention;
use super::config::Config;
use super::ops::{LayerNorm, Linear};
use super::weights::Weights;
use crate::Error;

pub(super) struct Layer {
    attention: Attention,
    merge: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    pub fn load(weights: &Weights, name: &str, config: &Config) -> Result<Layer, Error> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let linear = |part, inputs, outputs| Linear::load(weights, &format!("{name}.{part}.dense"), inputs, outputs);
        let norm = |part| LayerNorm::load(weights, &format!("{name}.{part}.LayerNorm"), config);
        Ok(Layer {
            attention: Attention::load(weights, &format!("{name}.attention.self"), config)?,
            merge: linear("attention.output", width, width)?,
            attention_norm: norm("attention.output")?,
            widen: linear("intermediate", width, wide)?,
            narrow: linear("output", wide, width)?,
            output_norm: norm("output")?,
        })
    }

    /// `states` has a row for each token, and `lengths` says how many of them each window has.
    pub fn apply(&self, states: &mut [f32], lengths: &[usize]) {
        self.merge.add_to(&self.attention.apply(states, lengths), states);
        self.attention_norm.apply(states);

        let mut wide = self.widen.apply(states);
        Gelu {}.map_mut(&mut wide);
        self.narrow.add_to(&wide, states);
        self.output_norm.apply(states);
    }
}
