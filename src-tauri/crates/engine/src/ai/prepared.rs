//! Every row's request, worked out once for as long as the node and its input stay as they are.

use std::sync::Arc;

use super::question::Question;
use super::step::AiStep;
use super::subject::Subject;
use super::survey::Flaw;
use crate::journal::Key;
use crate::run::{Context, Halt};
use crate::template::RenderError;

/// Fewer rows than this take less time than starting a thread for them.
const LEAST_ROWS_PER_THREAD: usize = 2000;

/// The key of each row's request and its tokens. None for a row that has a flaw, or nothing to ask about.
pub struct Prepared {
    question: Key,
    rows: Vec<Option<(Key, u32)>>,
}

impl Prepared {
    pub fn of(&self, row: usize) -> Option<(Key, u64)> {
        self.rows[row].map(|(key, tokens)| (key, tokens.into()))
    }
}

impl AiStep {
    /// What an earlier pass prepared or, where this one `needs_all` the rows, all of them now.
    pub(super) fn prepared(
        &self,
        cx: &Context,
        question: &Question,
        subject: &Subject,
        needs_all: bool,
    ) -> Result<Option<Arc<Prepared>>, Halt> {
        // An attachment or a passage can change with no change to the table.
        if !(cx.can_keep() && self.per_row && self.attachments.is_none() && self.grounding.is_none()) {
            return Ok(None);
        }
        let known = cx.kept::<Prepared>().filter(|known| known.question == question.key(""));
        if known.is_some() || !needs_all {
            return Ok(known);
        }
        let prepare = |first: usize, share: &mut [Option<(Key, u32)>]| {
            for (row, slot) in (first..).zip(share).filter(|(row, _)| subject.rows.statuses()[*row].is_ok()) {
                cx.control().check()?;
                *slot = match self.request_for(question, subject, row) {
                    Err(Flaw::Template(error @ RenderError::TooMuchWork)) => return Err(error.into()),
                    Ok(request) if !request.is_empty => request.tokens.try_into().ok().map(|size| (request.key, size)),
                    _ => None,
                };
            }
            Ok::<_, Halt>(())
        };
        let mut rows = vec![None; subject.rows.len()];
        // One core is left for the window, in which the next edit is being typed.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let size = rows.len().div_ceil(threads).max(LEAST_ROWS_PER_THREAD);
        std::thread::scope(|scope| {
            let work = |(place, share)| scope.spawn(move || prepare(place * size, share));
            let workers: Vec<_> = rows.chunks_mut(size).enumerate().map(work).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("rendering does not panic"))
        })?;
        let prepared = Arc::new(Prepared { question: question.key(""), rows });
        cx.keep(prepared.clone());
        Ok(Some(prepared))
    }
}
