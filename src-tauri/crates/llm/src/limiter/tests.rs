//! Jobs against simulated providers, on a paused clock.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use tokio::time::{Instant, sleep, timeout};

use super::Limiter;
use crate::headers::Headroom;
use crate::{Fault, FaultKind, Reply};

const CEILING: usize = 64;
/// The average seconds on the wire, each way.
const TRAVEL: f64 = 0.004;

#[derive(Debug, Clone, Copy)]
enum Limit {
    /// Refills steadily, and holds this many seconds' worth.
    Bucket(f64),
    /// Refills all at once, after this many seconds.
    Window(f64),
    AtOnce(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Hint {
    None,
    /// `Retry-After`, rounded up.
    Seconds,
    /// `retry-after-ms`.
    Exact,
    /// Rate headers alone.
    Headers,
}

#[derive(Debug, Clone, Copy)]
struct Job {
    limit: Limit,
    hint: Hint,
    /// Whether calls differ in how much of the budget they take, as under a limit on tokens.
    by_tokens: bool,
    /// Average calls a second.
    rate: f64,
    calls: usize,
    /// The average seconds for an answer.
    latency: f64,
}

struct Provider {
    job: Job,
    start: Instant,
    budget: f64,
    refilled: f64,
    busy: usize,
    refusals: usize,
    /// The budget that answered calls took, and the seconds that they took.
    spent: f64,
    worked: f64,
    last_accepted: f64,
}

impl Provider {
    fn capacity(&self) -> f64 {
        match self.job.limit {
            Limit::Bucket(seconds) | Limit::Window(seconds) => self.job.rate * seconds,
            Limit::AtOnce(_) => f64::INFINITY,
        }
    }

    fn receive(&mut self, size: f64) -> Result<Reply, Fault> {
        let (now, capacity, rate) = (self.start.elapsed().as_secs_f64(), self.capacity(), self.job.rate);
        let (wait, whole_in) = match self.job.limit {
            Limit::Bucket(_) => {
                self.budget = (self.budget + (now - self.refilled) * rate).min(capacity);
                ((size - self.budget) / rate, (capacity - self.budget) / rate)
            }
            Limit::Window(seconds) => {
                if (now / seconds).floor() > (self.refilled / seconds).floor() {
                    self.budget = capacity;
                }
                let left = seconds - now % seconds;
                (if self.budget < size { left } else { 0.0 }, left)
            }
            Limit::AtOnce(most) => (if self.busy >= most { self.job.latency } else { 0.0 }, 0.0),
        };
        self.refilled = now;
        let headroom = (self.job.hint == Hint::Headers && capacity.is_finite()).then(|| Headroom {
            share_left: self.budget / capacity,
            whole_in: Some(Duration::from_secs_f64(whole_in)),
        });
        if wait > 0.0 {
            self.refusals += 1;
            let named = match self.job.hint {
                Hint::Seconds => Some(wait.ceil()),
                Hint::Exact => Some(wait),
                Hint::None | Hint::Headers => None,
            };
            return Err(Fault { headroom, ..refusal(named.map(Duration::from_secs_f64)) });
        }
        self.budget -= size;
        self.spent += size;
        self.busy += 1;
        self.last_accepted = now;
        Ok(Reply { headroom, ..Reply::default() })
    }

    /// Where 500 calls in 10 seconds is all of 50 a second. A bucket that was full at the start
    /// counts for a second at most, however large it was.
    fn share_of_allowed_rate(&self) -> f64 {
        let allowed_seconds = match self.job.limit {
            Limit::Bucket(seconds) => self.spent / self.job.rate - (seconds - 1.0).max(0.0),
            Limit::Window(_) => self.spent / self.job.rate,
            Limit::AtOnce(most) => self.worked / most as f64,
        };
        allowed_seconds / self.last_accepted
    }
}

fn refusal(retry_after: Option<Duration>) -> Fault {
    Fault { retry_after, ..Fault::new(FaultKind::RateLimited, "slow down") }
}

/// Runs the job as the engine does, sending a refused call again. Gives the share of the allowed
/// rate that was reached, and the refusals for each call.
async fn run(job: Job, seed: u64) -> (f64, f64) {
    let limiter = Limiter::new(CEILING);
    let mut provider = Provider {
        job,
        start: Instant::now(),
        budget: 0.0,
        refilled: 0.0,
        busy: 0,
        refusals: 0,
        spent: 0.0,
        worked: 0.0,
        last_accepted: 0.0,
    };
    provider.budget = provider.capacity();
    let (provider, random, unsent) =
        (RefCell::new(provider), RefCell::new(fastrand::Rng::with_seed(seed)), Cell::new(job.calls));
    let around = |mean: f64| mean * (0.5 + random.borrow_mut().f64());
    let travel = || sleep(Duration::from_secs_f64(around(TRAVEL)));
    let worker = async || {
        while let Some(left) = unsent.get().checked_sub(1) {
            unsent.set(left);
            let (size, latency) = (if job.by_tokens { around(1.0) } else { 1.0 }, around(job.latency));
            loop {
                let (permit, sent) = (limiter.acquire().await, Instant::now());
                travel().await;
                let outcome = provider.borrow_mut().receive(size);
                if outcome.is_ok() {
                    sleep(Duration::from_secs_f64(latency)).await;
                    provider.borrow_mut().busy -= 1;
                }
                travel().await;
                permit.finish(&outcome);
                if outcome.is_ok() {
                    provider.borrow_mut().worked += sent.elapsed().as_secs_f64();
                    break;
                }
            }
        }
    };
    join_all((0..CEILING).map(|_| worker())).await;
    let provider = provider.into_inner();
    (provider.share_of_allowed_rate(), provider.refusals as f64 / job.calls as f64)
}

async fn assert_keeps_up(limit: Limit, hints: &[Hint], rate: f64, calls: usize) {
    assert_reaches(0.9, limit, hints, rate, calls).await;
}

/// Tries the job with each hint, quick and slow answers, requests and tokens, and several seeds.
async fn assert_reaches(share: f64, limit: Limit, hints: &[Hint], rate: f64, calls: usize) {
    let mut misses = Vec::new();
    for &hint in hints {
        for (latency, by_tokens) in [(0.02, false), (0.2, false), (0.2, true), (0.8, false)] {
            // No job is shorter than ten seconds, or a single named wait would be more than a tenth of it.
            let calls = if let Limit::AtOnce(most) = limit {
                calls.max((10.0 * most as f64 / latency) as usize)
            } else {
                calls
            };
            let job = Job { limit, hint, by_tokens, rate, calls, latency };
            let (mut reached, mut refused) = (1.0f64, 0.0f64);
            for seed in 0..3 {
                let outcome = run(job, seed).await;
                (reached, refused) = (reached.min(outcome.0), refused.max(outcome.1));
            }
            let line = format!(
                "{limit:?} {hint:?} {calls} calls, {latency} s, tokens {by_tokens}: reached {reached:.3}, refused {refused:.3}"
            );
            println!("{line}");
            misses.extend((reached < share || refused >= 0.15).then_some(line));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

const ANY_HINT: &[Hint] = &[Hint::None, Hint::Seconds, Hint::Exact, Hint::Headers];

#[tokio::test(start_paused = true)]
async fn a_short_job_keeps_up_with_a_token_bucket() {
    assert_keeps_up(Limit::Bucket(1.0), ANY_HINT, 50.0, 500).await;
}

#[tokio::test(start_paused = true)]
async fn a_short_job_keeps_up_with_a_fixed_window() {
    assert_keeps_up(Limit::Window(1.0), ANY_HINT, 50.0, 500).await;
}

#[tokio::test(start_paused = true)]
async fn a_short_job_keeps_up_with_a_limit_on_calls_at_once() {
    assert_keeps_up(Limit::AtOnce(8), ANY_HINT, 0.0, 500).await;
}

#[tokio::test(start_paused = true)]
async fn a_long_job_keeps_up_with_a_bucket_that_allows_hardly_any_burst() {
    assert_keeps_up(Limit::Bucket(0.1), &[Hint::None, Hint::Exact, Hint::Headers], 50.0, 3000).await;
}

#[tokio::test(start_paused = true)]
async fn most_of_the_rate_is_reached_even_where_each_named_wait_overflows_the_bucket() {
    assert_reaches(0.75, Limit::Bucket(0.1), &[Hint::Seconds], 50.0, 10_000).await;
}

#[tokio::test(start_paused = true)]
async fn a_job_keeps_up_with_limits_by_the_minute() {
    assert_keeps_up(Limit::Bucket(60.0), ANY_HINT, 5.0, 2000).await;
    assert_keeps_up(Limit::Window(60.0), ANY_HINT, 5.0, 2000).await;
}

#[tokio::test(start_paused = true)]
async fn a_job_keeps_up_with_a_free_tier_of_fifteen_calls_a_minute() {
    assert_keeps_up(Limit::Window(60.0), &[Hint::Seconds, Hint::Exact], 0.25, 1000).await;
}

#[tokio::test(start_paused = true)]
async fn a_job_keeps_up_with_one_call_a_second() {
    assert_keeps_up(Limit::Bucket(10.0), ANY_HINT, 1.0, 1000).await;
}

#[tokio::test(start_paused = true)]
async fn the_whole_ceiling_is_granted_at_once_and_no_more() {
    let limiter = Limiter::new(CEILING);
    for _ in 0..3 {
        let permits: Vec<_> =
            std::iter::from_fn(|| tokio::task::unconstrained(limiter.acquire()).now_or_never()).collect();
        assert_eq!(permits.len(), CEILING);
        permits.into_iter().for_each(|permit| permit.finish(&Ok(Reply::default())));
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_of_thirty_seconds_is_honoured_even_when_a_shorter_one_follows() {
    let (limiter, start) = (Limiter::new(CEILING), Instant::now());
    let (first, second) = (limiter.acquire().await, limiter.acquire().await);
    first.finish(&Err(refusal(Some(Duration::from_secs(30)))));
    second.finish(&Err(refusal(Some(Duration::from_secs(1)))));
    limiter.acquire().await;
    assert_eq!(start.elapsed().as_secs(), 30);
}

#[tokio::test(start_paused = true)]
async fn callers_that_give_up_leave_their_turns_to_others() {
    let limiter = Limiter::new(1);
    let held = limiter.acquire().await;
    let give_up = || timeout(Duration::from_secs(1), limiter.acquire());
    assert!(join_all([give_up(), give_up()]).await.iter().all(Result::is_err));
    held.finish(&Err(refusal(Some(Duration::from_millis(1500)))));
    assert!(give_up().await.is_err());
    assert!(give_up().await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn a_later_job_starts_at_the_ceiling_again() {
    let limiter = Limiter::new(CEILING);
    limiter.acquire().await.finish(&Err(refusal(None)));
    limiter.acquire().await.finish(&Ok(Reply::default()));
    sleep(Duration::from_secs(60)).await;
    let start = Instant::now();
    let permits = join_all((0..CEILING).map(|_| limiter.acquire())).await;
    assert_eq!((permits.len(), start.elapsed()), (CEILING, Duration::ZERO));
}

/// Seconds for `calls` instant calls, one after another, of which those chosen are refused.
async fn seconds_for(calls: usize, mut refuse: impl FnMut(usize) -> Option<Fault>) -> u64 {
    let (limiter, start) = (Limiter::new(CEILING), Instant::now());
    for call in 0..calls {
        limiter.acquire().await.finish(&refuse(call).map_or(Ok(Reply::default()), Err));
    }
    start.elapsed().as_secs()
}

#[tokio::test(start_paused = true)]
async fn a_passing_refusal_costs_little_more_than_its_wait() {
    for refused in [0..1, 0..3, 2..3, 100..101] {
        let wait = |call| refused.contains(&call).then(|| refusal(Some(Duration::from_secs(30))));
        assert!(seconds_for(1000, wait).await <= 30 * refused.len() as u64 + 2, "{refused:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn refusals_that_come_at_random_do_not_wear_the_pace_down_to_nothing() {
    for (wait, one_in) in
        [(None, 10), (None, 20), (Some(Duration::from_secs(1)), 10), (Some(Duration::from_secs(1)), 20)]
    {
        let mut random = fastrand::Rng::with_seed(4);
        let seconds = seconds_for(2000, |_| (random.u8(..one_in) == 0).then(|| refusal(wait))).await;
        println!("One in {one_in} refused at random, with the wait {wait:?}: 2000 calls in {seconds} s");
        let least_rate = if wait.is_some() { 1 } else { 10 };
        assert!(seconds * least_rate < 2000, "{seconds}");
    }
}
