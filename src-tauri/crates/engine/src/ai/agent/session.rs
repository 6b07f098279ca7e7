//! The work on one row. What this run has done about it before is replayed from its trace, and never done again.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use rowmill_llm::{Attachment, Usage};
use rowmill_table::thousands;
use serde_json::Value;

use super::crew::{Consultation, Crew};
use super::history::{History, prompt_after};
use super::tool::{Done, Setback, Visit};
use super::toolbox::calls_in;
use super::{Role, Stop};
use crate::ai::message::Filled;
use crate::ai::survey::Job;
use crate::journal::{Expense, Key, ToolState, ToolUse, TraceEntry, TracePlace, Turn, Verdict};
use crate::run::Halt;

/// Every later step pays for a result again.
const MAX_RESULT_CHARS: usize = 20_000;
const LAST_STEP: &str = "This is your last step, so no call will be made. Give your answer now.";
const NOT_IN_A_TEST: &str = "This is a test, so the call was not made. Go on as if it had succeeded.";

pub struct Session<'a> {
    crew: &'a Crew<'a>,
    job: &'a Job,
    work: Key,
    history: History,
    /// The trace as an earlier leg of the run left it, for as long as this one follows it.
    past: Vec<TraceEntry>,
}

/// What ends the work on a row early: for good, or for now.
enum Break {
    Stop(Stop),
    WithAPerson,
    Halt(Halt),
}

impl<H: Into<Halt>> From<H> for Break {
    fn from(halt: H) -> Break {
        Break::Halt(halt.into())
    }
}

impl<'a> Session<'a> {
    pub fn new(crew: &'a Crew<'a>, job: &'a Job) -> Result<Session<'a>, Halt> {
        let (node, Filled { prompt, text, .. }) = (crew.cx.path(), crew.step.render(crew.subject, job.row)?);
        // A lookup table may have changed during a wait. Work that can act goes on as it began, or it would act twice.
        let subject = if crew.conduct.tools.can_act() { &text } else { &prompt };
        let work = Key::of(&(&node, crew.subject.rows.ids()[job.row].0, subject));
        let past =
            crew.cx.resumes().map(|run| crew.journal.lock().trace_of(run, work)).transpose()?.unwrap_or_default();
        let opening = past.first().cloned().unwrap_or(TraceEntry::Opening { node, row: job.row, prompt });
        let mut session = Session { crew, job, work, history: History::default(), past };
        session.record(opening);
        Ok(session)
    }

    /// None while the row is with a person.
    pub async fn work(mut self) -> Result<Option<Verdict>, Halt> {
        let stop = match self.take_steps().await {
            Ok(()) => Stop::Finished,
            Err(Break::Stop(stop)) => stop,
            Err(Break::WithAPerson) => return Ok(None),
            Err(Break::Halt(halt)) => return Err(halt),
        };
        let (outcome, closing) = self.crew.conduct.policy.outcome(&self.history, stop);
        self.record(TraceEntry::Closing(closing));
        let (expense, last) = (self.history.expense(), self.history.turns().next_back());
        Ok(Some(Verdict {
            answer: Ok(outcome.to_string()),
            last_attempt: last.and_then(|turn| turn.last_attempt),
            usage: Usage::plain(expense.input_tokens, expense.output_tokens),
            cost: expense.cost_usd.unwrap_or_default(),
            ..Verdict::open(self.crew.run)
        }))
    }

    async fn take_steps(&mut self) -> Result<(), Break> {
        let conduct = self.crew.conduct;
        let attachments = self.crew.asker(conduct.roles[0].name).attachments(self.job).await;
        let attachments = attachments.map_err(|reason| Break::Stop(Stop::Failed(reason)))?;
        for steps_left in (0..=conduct.steps.1).rev() {
            let Some(name) = conduct.policy.next(&self.history, steps_left) else { return Ok(()) };
            let role = conduct.roles.iter().find(|role| role.name == name).expect("a kind calls only on its own roles");
            if steps_left > 0 {
                let cue = (steps_left == 1 && role.calls_tools()).then_some(LAST_STEP);
                let said = self.turn(role, cue, &attachments).await?;
                // With no step left to learn what came of a call, it is better not made.
                for (tool, arguments) in
                    calls_in(&said).ok().filter(|_| role.calls_tools() && cue.is_none()).unwrap_or_default()
                {
                    self.call(tool, arguments).await?;
                }
            }
        }
        Err(Break::Stop(Stop::StepLimit))
    }

    async fn turn(&mut self, role: &Role, cue: Option<&str>, attachments: &[Attachment]) -> Result<Value, Break> {
        if let Some(TraceEntry::Turn(turn @ Turn { answer: Ok(said), .. })) = self.replayed() {
            let said = said.clone();
            self.history.0.push(TraceEntry::Turn(turn.clone()));
            return Ok(said);
        }
        self.past.clear();
        let (prompt, time_left) = (prompt_after(&self.history.0, cue), self.time_left()?);
        let turn =
            self.crew.consult(Consultation { role: role.name, prompt, job: self.job, attachments, time_left }).await?;
        let answer = turn.answer.clone();
        self.record(TraceEntry::Turn(Turn { cue: cue.map(str::to_owned), ..turn }));
        answer.or_else(|reason| self.time_left().and(Err(Break::Stop(Stop::Failed(reason)))))
    }

    async fn call(&mut self, tool: String, arguments: Value) -> Result<(), Break> {
        let call = match self.replayed() {
            Some(TraceEntry::Call(call))
                if !matches!(call.state, ToolState::WithAPerson | ToolState::Waiting | ToolState::Unknown) =>
            {
                let call = call.clone();
                self.history.0.push(TraceEntry::Call(call.clone()));
                call
            }
            unsettled => {
                let since = if let Some(TraceEntry::Call(call)) = unsettled { call.began_at } else { Timestamp::now() };
                self.past.clear();
                let call = self.make_call(tool, arguments, since).await?;
                self.record(TraceEntry::Call(call.clone()));
                call
            }
        };
        match call.state {
            ToolState::WithAPerson => Err(Break::WithAPerson),
            ToolState::Waiting => Err(Halt::Waiting(call.result).into()),
            ToolState::Expired => Err(Break::Stop(Stop::Expired(call.result))),
            ToolState::Unknown => Err(Break::Stop(Stop::Unknown(call.result))),
            ToolState::Done | ToolState::Listed | ToolState::Refused | ToolState::Failed => Ok(()),
        }
    }

    async fn make_call(&self, tool: String, mut arguments: Value, since: Timestamp) -> Result<ToolUse, Break> {
        let Crew { conduct, step, subject, cx, .. } = *self.crew;
        let time_left = self.time_left()?;
        cx.control().check()?;
        let began = Instant::now();
        let outcome = match conduct.tools.admit(&tool, &mut arguments) {
            Err(refusal) => Err(Setback::Refused(refusal)),
            Ok(offer) => {
                if offer.acts {
                    // Reused steps send no request, and a status that came after the actions would overwrite theirs.
                    cx.mark_dispatched(self.job.rows().map(|row| subject.rows.ids()[row]).collect()).await?;
                    // Were the step that chose this lost in a crash, the model might choose otherwise the second time.
                    cx.library().journal.flush().await?;
                }
                let rows = subject.seen.pick(subject.seen_rows(self.job.row));
                let inputs = &subject.inputs.with_main(&rows).without(&step.labels);
                let (row, number) = (subject.rows.ids()[self.job.row], self.history.0.len() as u32);
                let visit = Visit { cx, inputs, row, number, since, time_left, crew: self.crew, job: self.job };
                offer.tool.call(arguments.clone(), &visit).await
            }
        };
        let (state, Done { result, action, expense }) = match outcome {
            Ok(done) if done.action.is_some() && !cx.has_effects() => {
                done.action.iter().for_each(|action| cx.note_if_room(format!("Would {action}.")));
                (ToolState::Listed, done)
            }
            Ok(done) => (ToolState::Done, done),
            Err(Setback::NotInATest(call)) => {
                (ToolState::Listed, Done { action: Some(call), ..Done::found(NOT_IN_A_TEST) })
            }
            Err(Setback::Refused(reason)) => (ToolState::Refused, Done::found(reason)),
            Err(Setback::Failed(reason)) => (ToolState::Failed, Done::found(reason)),
            Err(Setback::WithAPerson) => (ToolState::WithAPerson, Done::found("It waits in the Inbox.")),
            Err(Setback::Expired(reason)) => (ToolState::Expired, Done::found(reason)),
            Err(Setback::Unknown(reason)) => (ToolState::Unknown, Done::found(reason)),
            Err(Setback::Halted(Halt::Waiting(reason))) => (ToolState::Waiting, Done::found(reason)),
            Err(Setback::Halted(halt)) => return Err(halt.into()),
        };
        let expense = Expense { elapsed_ms: began.elapsed().as_micros().div_ceil(1000) as u64, ..expense };
        Ok(ToolUse { tool, arguments, state, result: cut(result), action, began_at: since, expense })
    }

    fn replayed(&self) -> Option<&TraceEntry> {
        self.past.get(self.history.0.len())
    }

    fn record(&mut self, entry: TraceEntry) {
        let place =
            TracePlace { run: self.crew.run, work: self.work, request: self.job.key, number: self.history.0.len() };
        self.crew.cx.library().journal.trace(place, entry.clone());
        self.history.0.push(entry);
    }

    fn time_left(&self) -> Result<Duration, Break> {
        let left = self.crew.conduct.time.saturating_sub(Duration::from_millis(self.history.expense().elapsed_ms));
        if left.is_zero() { Err(Break::Stop(Stop::TimeLimit)) } else { Ok(left) }
    }
}

fn cut(mut result: String) -> String {
    if let Some((end, _)) = result.char_indices().nth(MAX_RESULT_CHARS) {
        let rest = thousands(result[end..].chars().count());
        result.replace_range(end.., &format!("\n[Cut here. {rest} more characters are not shown.]"));
    }
    result
}
