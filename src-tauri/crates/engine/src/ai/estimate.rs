//! What the calls that a node has yet to make are likely to cost.

use std::iter::Sum;

use rowmill_llm::{Pricing, Usage, Usd};
use serde::Serialize;
use ts_rs::TS;

/// How far a provider's count of input tokens may lie from ours, before any is known.
const INPUT_SPREAD: (f64, f64) = (0.6, 1.5);
/// Fewer answers than this say nothing reliable about their spread.
const MIN_SAMPLES: usize = 3;
/// The range that so few answers give around their mean output.
const FEW_SAMPLES_SPREAD: (f64, f64) = (0.4, 2.5);
const MIN_MARGIN: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    pub calls: usize,
    pub reused: usize,
    pub low_usd: Option<Usd>,
    pub high_usd: Option<Usd>,
}

impl Sum for Estimate {
    fn sum<I: Iterator<Item = Estimate>>(estimates: I) -> Estimate {
        let add = |a: Option<Usd>, b: Option<Usd>| Some(a? + b?);
        let nothing = Estimate { calls: 0, reused: 0, low_usd: Some(Usd::ZERO), high_usd: Some(Usd::ZERO) };
        estimates.fold(nothing, |a, b| Estimate {
            calls: a.calls + b.calls,
            reused: a.reused + b.reused,
            low_usd: add(a.low_usd, b.low_usd),
            high_usd: add(a.high_usd, b.high_usd),
        })
    }
}

/// About four bytes make a token in English. Other scripts take more tokens, and also more bytes.
pub fn tokens_in(text: &str) -> u64 {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    (ascii.div_ceil(4) + (text.len() - ascii).div_ceil(3)) as u64
}

/// Learns from the answers that a question already has how its use of tokens follows a prompt's size.
#[derive(Debug, Default)]
pub struct Estimator {
    input: Line,
    output: Line,
    cache_read: f64,
}

impl Estimator {
    /// `size` is our own count of the request's tokens.
    pub fn learn(&mut self, size: u64, usage: &Usage) {
        if usage.input() > 0 {
            self.input.add(size as f64, usage.input() as f64);
            self.output.add(size as f64, usage.output as f64);
            self.cache_read += usage.cache_read as f64;
        }
    }

    /// The range of cost for calls of these sizes. `likely_output` stands in until answers are known.
    pub fn range(
        &self,
        sizes: &[u64],
        likely_output: (u64, u64),
        max_output: u32,
        pricing: &Pricing,
    ) -> (Option<Usd>, Option<Usd>) {
        let calls = sizes.len() as f64;
        let mean_size = sizes.iter().sum::<u64>() as f64 / calls;
        let margins = [&self.input, &self.output].map(|line| line.margin(mean_size, calls));
        let cost = |is_high: bool| {
            let side = |(low, high): (f64, f64)| if is_high { high } else { low };
            let within = |margin: f64| side((1.0 - margin, 1.0 + margin));
            let usage = |size: f64| {
                let (input, output) = match self.input.count {
                    0 => (size * side(INPUT_SPREAD), side((likely_output.0 as f64, likely_output.1 as f64))),
                    1..MIN_SAMPLES => (
                        (self.input.mean_y + (size - self.input.mean_x)).max(size / 2.0) * side(INPUT_SPREAD).sqrt(),
                        self.output.mean_y * side(FEW_SAMPLES_SPREAD),
                    ),
                    _ => {
                        (self.input.at(size, 1.0) * within(margins[0]), self.output.at(size, 0.0) * within(margins[1]))
                    }
                };
                // The cheap end counts on the cache as much as it has helped so far, and the dear end not at all.
                let cache_read = side((self.cache_read / self.input.count.max(1) as f64, 0.0)).min(input);
                let whole = |tokens: f64| side((tokens.floor(), tokens.ceil())) as u64;
                Usage {
                    cache_read: whole(cache_read),
                    ..Usage::plain(whole(input - cache_read), whole(output).min(max_output.into()))
                }
            };
            sizes.iter().map(|&size| pricing.estimate(&usage(size as f64))).sum()
        };
        (cost(false), cost(true))
    }
}

/// A least-squares line through points that arrive one by one.
#[derive(Debug, Default)]
struct Line {
    count: usize,
    mean_x: f64,
    mean_y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
}

impl Line {
    fn add(&mut self, x: f64, y: f64) {
        self.count += 1;
        let (dx, dy) = (x - self.mean_x, y - self.mean_y);
        self.mean_x += dx / self.count as f64;
        self.mean_y += dy / self.count as f64;
        self.xx += dx * (x - self.mean_x);
        self.xy += dx * (y - self.mean_y);
        self.yy += dy * (y - self.mean_y);
    }

    /// `usual_slope` serves where the points all have the same size.
    fn at(&self, x: f64, usual_slope: f64) -> f64 {
        let slope = if self.xx > 0.0 { self.xy / self.xx } else { usual_slope };
        (self.mean_y + slope * (x - self.mean_x)).max(1.0)
    }

    /// The share by which the mean of `calls` new points around `x` may miss the line, about 99 times in 100.
    fn margin(&self, x: f64, calls: f64) -> f64 {
        let count = self.count as f64;
        let (explained, leverage) =
            if self.xx > 0.0 { (self.xy.powi(2) / self.xx, (x - self.mean_x).powi(2) / self.xx) } else { (0.0, 0.0) };
        let freedom = (count - 2.0).max(1.0);
        let error = ((self.yy - explained).max(0.0) / freedom * (1.0 / count + 1.0 / calls + leverage)).sqrt();
        // Close to Student's t from eight degrees of freedom up, and kinder than it below.
        let t = 2.58 + 6.0 / freedom;
        (t * error / self.at(x, 0.0)).max(MIN_MARGIN)
    }
}
