//! Learning a provider's limit from its refusals.
//!
//! Time passes in rounds. A round's calls go out until one is refused, and it ends when the pause
//! after that does. The provider's budget was spent at the end of the last round and is again now, so
//! the calls accepted in between measure the allowed rate, whether it counts requests or tokens.
//! How long an answer takes is never used: that follows its length, not the provider's load.

use std::ops::Range;
use std::time::Duration;

use tokio::time::Instant;

use super::pace::Pace;
use super::width::Width;

/// Where the provider names no wait, ours starts short and grows while it brings nothing.
pub const FIRST_PAUSE: Duration = Duration::from_millis(50);
pub const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const PAUSE_GROWTH: f64 = 1.5;
/// The first round spends a budget that built up beforehand, so a short one would flatter the rate.
const SHORTEST_FIRST_ROUND: Duration = Duration::from_millis(400);
/// Under a limit on tokens, a few small calls may still fit a budget that is as good as spent.
const MAX_SLIPPED: usize = 3;
/// The share of the usual rate below which the pace has sagged.
const SAG: f64 = 0.7;
/// The calls that the usual rate is taken over, at least and at most.
const USUAL_CALLS: Range<usize> = 30..1000;

#[derive(Debug, Clone, Copy)]
pub struct Round {
    pub start: Instant,
    /// Sent and not refused.
    pub accepted: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Pause {
    /// When the first call that was refused went out, and the most calls in flight around it.
    pub sent: Instant,
    pub in_flight: usize,
    /// How many of those the provider was working on.
    pub crowd: usize,
    pub start: Instant,
    pub end: Instant,
    /// Whether the provider said how long to wait.
    pub is_named: bool,
}

#[derive(Debug)]
pub struct Learned {
    pub pace: Pace,
    pub width: Option<Width>,
    /// Our own pause, for when the provider names none.
    pub guess: Duration,
    /// The calls that the provider took when its budget was whole.
    burst: usize,
    /// Whether a pause refills more than the budget holds.
    overflows: bool,
    /// The calls at once that it may be limited to. None once its refusals have shown otherwise.
    crowd: Option<usize>,
    /// The last round that measured anything, and how many calls have slipped through since.
    last_round: Round,
    slipped: usize,
    /// The recent rounds as one, without the first.
    usual: Round,
}

impl Round {
    pub fn new(start: Instant) -> Round {
        Round { start, accepted: 0 }
    }

    /// Calls a second, for a round that lasted until `end`.
    fn rate(&self, end: Instant) -> f64 {
        self.accepted.max(1) as f64 / (end - self.start).max(FIRST_PAUSE).as_secs_f64()
    }
}

impl Learned {
    /// One refusal does not tell a limit on the rate from one on calls at once, so both are assumed.
    pub fn first(round: Round, pause: &Pause, now: Instant) -> Learned {
        let crowd = (pause.crowd > 0).then_some(pause.crowd);
        let cost = if pause.is_named { now - pause.start } else { Duration::ZERO };
        let mut learned = Learned {
            pace: Pace::first(round.rate(now.max(round.start + SHORTEST_FIRST_ROUND)), now),
            width: crowd.filter(|&crowd| crowd >= round.accepted / 2).map(|crowd| Width::new(crowd, cost, now)),
            guess: FIRST_PAUSE,
            burst: round.accepted,
            overflows: false,
            crowd,
            last_round: round,
            slipped: 0,
            usual: Round::new(now),
        };
        learned.catch_up(pause, now);
        learned
    }

    pub fn revise(&mut self, round: Round, pause: &Pause, now: Instant) {
        self.guess = match round.accepted {
            0 => self.guess.mul_f64(PAUSE_GROWTH).min(LONGEST_PAUSE),
            _ => FIRST_PAUSE,
        };
        if self.usual.accepted >= USUAL_CALLS.end {
            self.usual = Round::new(round.start);
        }
        self.usual.accepted += round.accepted;
        self.revise_width(pause, now);
        if self.width.is_none() {
            self.revise_pace(round, pause, now);
        }
    }

    /// Too many calls at once are to blame if the provider was again working on about as many.
    fn revise_width(&mut self, pause: &Pause, now: Instant) {
        self.crowd = self.crowd.filter(|&crowd| pause.in_flight > crowd && pause.crowd.abs_diff(crowd) <= crowd / 2);
        self.width =
            self.crowd.map(|crowd| self.width.unwrap_or(Width::new(crowd, now - pause.start, now)).confirmed(now));
    }

    fn revise_pace(&mut self, round: Round, pause: &Pause, now: Instant) {
        if pause.is_named {
            // What the round took beyond one burst, the provider must have allowed while it went on.
            let beyond_burst = Round { accepted: round.accepted.saturating_sub(self.burst), ..round };
            let at_least = beyond_burst.rate(pause.sent.max(round.start)).max(round.rate(now));
            let refill = at_least * (now - pause.start).as_secs_f64();
            self.overflows |= self.burst > 0 && round.accepted > 2 * self.burst && refill > 2.0 * self.burst as f64;
            if self.overflows {
                self.pace = self.pace.revised_warily(at_least, now);
                return;
            }
        }
        self.slipped += round.accepted;
        // If nothing got through, the last round's pause had not really ended, and counts as longer.
        let got_through = self.slipped > MAX_SLIPPED.min(self.last_round.accepted / 8);
        if got_through {
            (self.last_round, self.slipped) = (round, 0);
        }
        self.pace = match self.last_round.accepted {
            // A provider that has taken nothing yet has shown no rate.
            0 => Pace::first(0.0, now),
            _ => self.pace.revised(self.last_round.rate(now), now),
        };
        // A true limit gives the same rate however slowly we go. Refusals that come at random give
        // an ever lower one, and slowing down does not stop them.
        if self.usual.accepted >= USUAL_CALLS.start && self.pace.rate() < self.usual.rate(now) * SAG {
            self.pace.recover();
        }
        if got_through {
            self.catch_up(pause, now);
        }
    }

    /// The budget refills during a named wait, and may lapse unless it is spent at once.
    fn catch_up(&mut self, pause: &Pause, now: Instant) {
        if pause.is_named {
            let refill = self.pace.rate() * (now - pause.start).as_secs_f64();
            self.pace.allow_burst(refill.min(self.burst as f64));
        }
    }
}
