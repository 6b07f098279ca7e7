//! Operations on matrices that are stored row after row. Shapes are checked when the weights are loaded.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::config::Config;
use super::weights::Weights;
use crate::Error;

/// A view of `data` whose rows start `stride` values apart.
pub(super) fn matrix(data: &[f32], shape: [usize; 2], stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides(shape, data, [stride, 1]).expect("the data covers the shape")
}

pub(super) fn multiply(a: Matrix, b: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>, output: &mut [f32]) {
    GemmExecutor::new().gemm(output, GemmInputA::Unpacked(a), b, options).expect("the shapes agree");
}

pub(super) struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Linear, Error> {
        let weight = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
        let weight = GemmExecutor::<f32>::new().prepack_b(matrix(&weight, [outputs, inputs], inputs).transposed());
        Ok(Linear { weight, bias: weights.tensor(&format!("{name}.bias"), &[outputs])? })
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let mut output = vec![0.0; input.len() / self.weight.rows() * self.weight.cols()];
        self.add_to(input, &mut output);
        output
    }

    pub fn add_to(&self, input: &[f32], output: &mut [f32]) {
        let width = self.weight.rows();
        let options = GemmOptions { beta: 1.0, bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        multiply(matrix(input, [input.len() / width, width], width), GemmInputB::Packed(&self.weight), options, output);
    }
}

pub(super) struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str, config: &Config) -> Result<LayerNorm, Error> {
        let tensor = |part| weights.tensor(&format!("{name}.{part}"), &[config.hidden_size]);
        Ok(LayerNorm { weight: tensor("weight")?, bias: tensor("bias")?, epsilon: config.layer_norm_eps })
    }

    pub fn apply(&self, states: &mut [f32]) {
        let width = self.weight.len();
        for row in states.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
