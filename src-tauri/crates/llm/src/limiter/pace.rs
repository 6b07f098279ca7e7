//! The limit on calls a second.

use std::time::Duration;

use tokio::time::Instant;

/// A little over the measured rate, so that the provider's budget is spent rather than left to lapse.
const EAGERNESS: f64 = 1.03;
/// A little under it, where a refusal costs more than that.
const CAUTION: f64 = 0.97;
/// A refusal takes at most this much off the pace, unless the measured rate is far lower.
const BACK_OFF: f64 = 0.85;
const WARY_BACK_OFF: f64 = 0.93;
/// Two measurements within this ratio confirm each other.
const AGREEMENT: f64 = 1.25;
const MAX_PATIENCE: f64 = 8.0;
const WARY_PATIENCE: f64 = 128.0;
/// A slow provider's second holds so few calls that trying it that often would waste many of them.
const MIN_CALLS_TO_DOUBLE: f64 = 48.0;
const CALLS_TO_RECOVER: f64 = 8.0;
/// One long wait after a few calls may be a passing fault, and must not slow the rest to a crawl.
const MIN_FIRST_RATE: f64 = 8.0;
const FIRST_PATIENCE: f64 = 0.5;
/// Timers wake late, and what they overslept is made up.
const TIMER_SLACK: Duration = Duration::from_millis(5);

/// Spaces calls evenly. It stays near the rate that was measured for a while and then speeds up
/// ever faster, as TCP's CUBIC does, in case more is allowed by now.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// Calls a second.
    base: f64,
    /// How many seconds' worth of calls it takes to double the pace.
    patience: f64,
    /// The same, in calls.
    calls_to_double: f64,
    /// Calls since the measurement.
    progress: f64,
    /// Calls that may go at once.
    credit: f64,
    next: Instant,
}

impl Pace {
    /// From a first, rough measurement, which it soon leaves behind.
    pub fn first(measured: f64, now: Instant) -> Pace {
        let base = measured.max(MIN_FIRST_RATE);
        Pace { calls_to_double: base * FIRST_PATIENCE, ..Pace::new(base, FIRST_PATIENCE, now) }
    }

    fn new(base: f64, patience: f64, now: Instant) -> Pace {
        let calls_to_double = (base * patience).max(MIN_CALLS_TO_DOUBLE);
        Pace { base, patience, calls_to_double, progress: 0.0, credit: 0.0, next: now }
    }

    /// After this pace was refused, and a new rate `measured`.
    pub fn revised(&self, measured: f64, now: Instant) -> Pace {
        let base = (self.rate() * BACK_OFF).clamp(measured * EAGERNESS, measured * 2.0);
        let patience = if self.agrees_with(base) { (self.patience * 2.0).clamp(4.0, MAX_PATIENCE) } else { 2.0 };
        Pace::new(base, patience, now)
    }

    /// As `revised`, where every pause wastes budget, so that it is better to stay under the limit.
    /// The provider allows `at_least` this rate.
    pub fn revised_warily(&self, at_least: f64, now: Instant) -> Pace {
        let was_too_fast_throughout = at_least < self.base;
        let was_settled = self.patience > MAX_PATIENCE;
        let base = match was_too_fast_throughout {
            true => (at_least * CAUTION).max(self.base * if was_settled { BACK_OFF } else { 0.5 }),
            false => (self.rate() * WARY_BACK_OFF).clamp(at_least * CAUTION, at_least * 2.0),
        };
        Pace::new(base, if self.agrees_with(base) { WARY_PATIENCE } else { 4.0 }, now)
    }

    fn agrees_with(&self, rate: f64) -> bool {
        self.base.max(rate) / self.base.min(rate) < AGREEMENT
    }

    /// Calls a second.
    pub fn rate(&self) -> f64 {
        self.base * (1.0 + (self.progress / self.calls_to_double).powi(3))
    }

    /// When the next call may go.
    pub fn next(&self) -> Instant {
        self.next
    }

    pub fn spend(&mut self, now: Instant) {
        self.credit = (self.credit - 1.0).max(0.0);
        if self.credit < 1.0 {
            self.progress += 1.0;
            self.next =
                self.next.max(now.checked_sub(TIMER_SLACK).unwrap_or(now)) + Duration::from_secs_f64(1.0 / self.rate());
        }
    }

    pub fn allow_burst(&mut self, calls: f64) {
        self.credit = calls;
    }

    /// Speeds up again at once.
    pub fn recover(&mut self) {
        self.calls_to_double = CALLS_TO_RECOVER;
    }

    pub fn hold_until(&mut self, time: Instant) {
        self.next = self.next.max(time);
    }

    /// Speeds up sooner while the provider reports much of its budget unspent, and not at all on none.
    pub fn heed(&mut self, share_left: f64) {
        self.progress = (self.progress + 2.0 * share_left.min(1.0) - 1.0).max(0.0);
    }
}
