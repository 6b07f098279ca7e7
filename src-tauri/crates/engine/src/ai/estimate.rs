//! What the calls that a node has yet to make are likely to cost.

use std::iter::Sum;

use rowmill_llm::{Usage, Usd};
use serde::Serialize;
use ts_rs::TS;

use super::question::Question;
use super::step::Limits;
use crate::journal::Verdict;

/// How far a provider's count of input tokens may lie from ours, before any is known.
const INPUT_SPREAD: (f64, f64) = (0.6, 1.5);
/// Fewer answers than this say nothing reliable about their spread.
const MIN_SAMPLES: usize = 3;
/// The range that so few answers give around their mean output.
const FEW_SAMPLES_SPREAD: (f64, f64) = (0.4, 2.5);
const MIN_MARGIN: f64 = 0.05;
/// How far what is known of rows asked alone may be out for rows in packs, and the reverse.
const PACKING_SPREAD: (f64, f64) = (0.7, 1.35);
/// What a row's id and its brackets add to a pack's reply.
pub const ID_TOKENS: u32 = 20;
// What a call is likely to add, until answers show otherwise.
pub const THINKING_TOKENS: (u64, u64) = (50, 4000);
const SEARCH_RESULT_TOKENS: (u64, u64) = (0, 20_000);
const SEARCHES: (u64, u64) = (1, 3);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    pub calls: usize,
    /// The rows that those calls are about, and how many of the calls go in batches.
    pub rows: usize,
    pub batched: usize,
    pub reused: usize,
    pub low_usd: Option<Usd>,
    pub high_usd: Option<Usd>,
}

impl Sum for Estimate {
    fn sum<I: Iterator<Item = Estimate>>(estimates: I) -> Estimate {
        let add = |a: Option<Usd>, b: Option<Usd>| Some(a? + b?);
        let nothing =
            Estimate { calls: 0, rows: 0, batched: 0, reused: 0, low_usd: Some(Usd::ZERO), high_usd: Some(Usd::ZERO) };
        estimates.fold(nothing, |a, b| Estimate {
            calls: a.calls + b.calls,
            rows: a.rows + b.rows,
            batched: a.batched + b.batched,
            reused: a.reused + b.reused,
            low_usd: add(a.low_usd, b.low_usd),
            high_usd: add(a.high_usd, b.high_usd),
        })
    }
}

/// Our own count of a call's input tokens, which is a range where it depends on answers yet to come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Size {
    pub least: u64,
    pub most: u64,
    /// False where the row may take another branch.
    pub is_certain: bool,
}

/// How rows are to be bought, where it is not each in a call of its own at the ordinary price.
#[derive(Debug, Clone, Copy, Default)]
pub struct Terms {
    /// Where they go in packs, the share that is left of the input that they would take alone.
    pub packed_to: Option<f64>,
    pub is_batched: bool,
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
    has_seen_packs: bool,
}

impl Estimator {
    /// `size` is our own count of the request's tokens. An answer from a pack counts for what it would have taken alone.
    pub fn learn(&mut self, size: u64, Verdict { usage, share_size, .. }: &Verdict) {
        if usage.input() > 0 {
            let unpacked = share_size.map_or(1.0, |share| size as f64 / share.max(1) as f64);
            self.has_seen_packs |= share_size.is_some();
            self.input.add(size as f64, usage.input() as f64 * unpacked);
            self.output.add(size as f64, usage.output as f64);
            self.cache_read += usage.cache_read as f64 * unpacked;
        }
    }

    pub fn has_learnt(&self) -> bool {
        self.input.count > 0
    }

    /// The range of cost for so many rows of each of these sizes.
    pub fn range(
        &self,
        sizes: &[(Size, u64)],
        question: &Question,
        limits: &Limits,
        terms: Terms,
    ) -> (Option<Usd>, Option<Usd>) {
        let Some(model) = question.models().first() else { return (Some(Usd::ZERO), Some(Usd::ZERO)) };
        let calls = sizes.iter().map(|(_, calls)| calls).sum::<u64>() as f64;
        let mean_size = sizes.iter().map(|(size, calls)| size.most * calls).sum::<u64>() as f64 / calls;
        let margins = [&self.input, &self.output].map(|line| line.margin(mean_size, calls));
        let cost = |end: End| {
            let usage =
                |size: &Size| self.usage(end.of((size.least, size.most)) as f64, end, margins, question, limits, terms);
            sizes
                .iter()
                .filter(|(size, _)| size.is_certain || end == End::High)
                .map(|(size, calls)| Some(model.pricing.estimate(&usage(size))?.times(*calls)))
                .sum::<Option<Usd>>()
                .map(|cost| if terms.is_batched { cost.halved() } else { cost })
        };
        (cost(End::Low), cost(End::High))
    }

    fn usage(
        &self,
        size: f64,
        end: End,
        margins: [f64; 2],
        question: &Question,
        limits: &Limits,
        terms: Terms,
    ) -> Usage {
        let only_if = |applies: bool, tokens: (u64, u64)| if applies { end.of(tokens) } else { 0 };
        let (searches, thinks) = (question.manner.searches, question.manner.thinking);
        let within = |margin: f64| end.of((1.0 - margin, 1.0 + margin));
        let (input, output) = match self.input.count {
            0 => (
                size * end.of(INPUT_SPREAD) + only_if(searches, SEARCH_RESULT_TOKENS) as f64,
                (end.of(question.frame.form.likely_tokens()) + only_if(thinks, THINKING_TOKENS)) as f64,
            ),
            1..MIN_SAMPLES => (
                (self.input.mean_y + (size - self.input.mean_x)).max(size / 2.0) * end.of(INPUT_SPREAD).sqrt(),
                self.output.mean_y * end.of(FEW_SAMPLES_SPREAD),
            ),
            _ => (self.input.at(size, 1.0) * within(margins[0]), self.output.at(size, 0.0) * within(margins[1])),
        };
        // The cheap end counts on the cache as much as it has helped so far, and the dear end not at all.
        let cache_read = end.of((self.cache_read / self.input.count.max(1) as f64, 0.0)).min(input);
        let spread = if self.has_seen_packs || terms.packed_to.is_some() { end.of(PACKING_SPREAD) } else { 1.0 };
        let [input, cache_read] = [input, cache_read].map(|tokens| tokens * terms.packed_to.unwrap_or(1.0) * spread);
        let output = output * spread + only_if(terms.packed_to.is_some(), (0, ID_TOKENS.into())) as f64;
        let whole = |tokens: f64| end.of((tokens.floor(), tokens.ceil())) as u64;
        let plain = Usage::plain(whole(input - cache_read), whole(output).min(limits.max_output_tokens.into()));
        Usage { cache_read: whole(cache_read), searches: only_if(searches, SEARCHES), ..plain }
    }
}

/// An end of a range.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Low,
    High,
}

impl End {
    fn of<T>(self, (low, high): (T, T)) -> T {
        if self == End::Low { low } else { high }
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
