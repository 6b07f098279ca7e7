//! The limit on calls at once.

use std::time::Duration;

use tokio::time::Instant;

/// Trying one call more may cost another pause, so the time between tries is this many pauses.
const PAUSES_PER_TRY: u32 = 20;
const SHORTEST_REPEATED_HOLD: Duration = Duration::from_secs(2);
const LONGEST_HOLD: Duration = Duration::from_secs(60);

/// Holds at the number of calls that the provider was working on when it refused one more. Then it
/// widens by 1, 2, 4 and so on, each time that many calls are answered.
#[derive(Debug, Clone, Copy)]
pub struct Width {
    base: usize,
    hold: Duration,
    since: Instant,
    answered: usize,
}

impl Width {
    /// After a refusal that cost a pause of this length.
    pub fn new(crowd: usize, pause: Duration, now: Instant) -> Width {
        Width { base: crowd.max(1), hold: (pause * PAUSES_PER_TRY).min(LONGEST_HOLD), since: now, answered: 0 }
    }

    /// Once more the provider took that many calls and no more, so the next try can wait longer.
    pub fn confirmed(self, now: Instant) -> Width {
        Width { hold: (self.hold * 4).clamp(SHORTEST_REPEATED_HOLD, LONGEST_HOLD), since: now, answered: 0, ..self }
    }

    pub fn limit(&self) -> usize {
        let widenings = (self.answered / self.base).try_into().unwrap_or(u32::MAX);
        (self.base - 1).saturating_add(2usize.saturating_pow(widenings))
    }

    pub fn count_answer(&mut self, now: Instant) {
        self.answered += usize::from(now >= self.since + self.hold);
    }
}
