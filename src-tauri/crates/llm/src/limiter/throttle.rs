//! Whether a call may go now.

use std::time::Duration;

use tokio::time::Instant;

use super::learned::{FIRST_PAUSE, LONGEST_PAUSE, Learned, Pause, Round};
use crate::Fault;
use crate::headers::Headroom;
use crate::refusal::LONGEST_WAIT;

/// After this long without a call, what was learned says little about the next job.
const MEMORY: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Throttle {
    ceiling: usize,
    in_flight: usize,
    last_active: Instant,
    round: Round,
    pause: Option<Pause>,
    /// How long the next call goes alone, when nothing says that the provider is ready again.
    scout_for: Option<Duration>,
    learned: Option<Learned>,
}

/// What was true when a call went out.
#[derive(Debug, Clone, Copy)]
pub struct Ticket {
    sent: Instant,
    /// The calls in flight, with this one.
    in_flight: usize,
}

pub enum Wait {
    ForRoom,
    Until(Instant),
}

impl Throttle {
    pub fn new(ceiling: usize, now: Instant) -> Throttle {
        let round = Round::new(now);
        Throttle { ceiling, in_flight: 0, last_active: now, round, pause: None, scout_for: None, learned: None }
    }

    pub fn admit(&mut self, now: Instant) -> Result<Ticket, Wait> {
        let ready = self.pause.map(|pause| pause.end).max(self.learned.as_ref().map(|learned| learned.pace.next()));
        if let Some(time) = ready.filter(|&time| time > now) {
            return Err(Wait::Until(time));
        }
        if self.in_flight == 0 && now > ready.unwrap_or(self.last_active).max(self.last_active) + MEMORY {
            *self = Throttle::new(self.ceiling, now);
        }
        if let Some(pause) = self.pause.take() {
            self.end_round(pause, now);
        }
        let width = self.learned.as_ref().and_then(|learned| learned.width);
        if self.in_flight >= width.map_or(self.ceiling, |width| width.limit().min(self.ceiling)) {
            return Err(Wait::ForRoom);
        }
        if let Some(Learned { pace, .. }) = &mut self.learned {
            pace.spend(now);
            if let Some(duration) = self.scout_for.take() {
                pace.hold_until(now + duration);
            }
        }
        self.in_flight += 1;
        self.round.accepted += 1;
        Ok(Ticket { sent: now, in_flight: self.in_flight })
    }

    pub fn answered(&mut self, headroom: Option<Headroom>) {
        let Some(Learned { pace, width, .. }) = &mut self.learned else { return };
        if let Some(width) = width {
            width.count_answer(Instant::now());
        }
        if let Some(headroom) = headroom {
            pace.heed(headroom.share_left);
        }
    }

    pub fn refused(&mut self, ticket: Ticket, fault: &Fault, now: Instant) {
        if ticket.sent >= self.round.start {
            self.round.accepted = self.round.accepted.saturating_sub(1);
        }
        let guess = match &self.learned {
            Some(learned) if self.round.accepted == 0 => learned.guess,
            _ => FIRST_PAUSE,
        };
        // A budget that is whole only much later may be refilling meanwhile, until many pauses show otherwise.
        let reset = fault.headroom.and_then(|headroom| headroom.whole_in);
        let reset = reset.filter(|&reset| reset < guess || guess == LONGEST_PAUSE);
        let named = fault.retry_after.or(reset).filter(|wait| !wait.is_zero());
        let end = now + named.unwrap_or(guess).min(LONGEST_WAIT);
        let (sent, in_flight, is_named) = (ticket.sent, ticket.in_flight.max(self.in_flight), named.is_some());
        let pause = self.pause.get_or_insert(Pause { sent, in_flight, crowd: in_flight, start: now, end, is_named });
        pause.end = pause.end.max(end);
        pause.crowd = pause.crowd.saturating_sub(1);
    }

    pub fn ended(&mut self, now: Instant) {
        self.in_flight -= 1;
        self.last_active = now;
    }

    fn end_round(&mut self, pause: Pause, now: Instant) {
        let round = std::mem::replace(&mut self.round, Round::new(now));
        match &mut self.learned {
            Some(learned) => learned.revise(round, &pause, now),
            None => self.learned = Some(Learned::first(round, &pause, now)),
        }
        // A little longer than a refusal takes to come back.
        self.scout_for = (!pause.is_named).then(|| (pause.start - pause.sent).mul_f64(1.2).min(LONGEST_PAUSE));
    }
}
