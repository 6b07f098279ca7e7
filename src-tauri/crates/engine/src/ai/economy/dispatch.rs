//! Which way each row goes: alone, in a pack or in a batch.

use ahash::{HashMap, HashSet};
use parking_lot::Mutex;

use crate::ai::ask::Asker;
use crate::ai::buy::Sink;
use crate::ai::survey::Job;
use crate::ai::trail::Start;
use crate::background::blocking;
use crate::journal::{Key, Reader, Verdict};
use crate::run::{Halt, Tally, Wait};

impl Asker<'_> {
    /// Gets a verdict for each of `jobs`, or halts to wait for those that are in batches.
    pub(in crate::ai) async fn answer_all(&self, mut jobs: Vec<&Job>, sink: &Sink<'_>) -> Result<(), Halt> {
        // A halt from here on leaves the rows that are known on show.
        self.ask_now(&[], 1, HashMap::default(), sink).await?;
        let earlier = self.failed_before_the_wait(&jobs).await?;
        self.show_known(&mut jobs, &earlier, sink)?;
        self.leave_rows_in_batches(&mut jobs, sink).await?;
        // Each stage of a cascade needs the one before, so batches of them would take weeks.
        match if self.cx.is_in_stage() { None } else { self.collect(&jobs).await? } {
            Some(post) => self.answer_by_batch(jobs, post, sink).await,
            None => {
                self.ask_now(&jobs, self.step.pack_size(jobs.iter().copied()), HashMap::default(), sink).await.map(drop)
            }
        }
    }

    /// Asks in calls of so many `rows`. Gives how many jobs failed.
    pub(super) async fn ask_now(
        &self,
        jobs: &[&Job],
        rows: usize,
        starts: HashMap<Key, Start>,
        sink: &Sink<'_>,
    ) -> Result<usize, Halt> {
        let (starts, failed) = (Mutex::new(starts), Mutex::new(0));
        let ask = async |jobs: &[&Job]| -> Result<Tally, Halt> {
            let &[job] = jobs else { return self.ask_pack(jobs, sink).await };
            let start = starts.lock().remove(&job.key);
            Ok(sink.conclude(job, self.ask(job, start).await?))
        };
        let work = async |jobs: &[&Job]| ask(jobs).await.inspect(|tally| *failed.lock() += tally.failed);
        self.cx.work_through(sink.results, jobs, rows, self.most_at_once(), &work).await?;
        Ok(failed.into_inner())
    }

    /// Shows the verdicts that the journal has already, and takes their jobs out of `jobs`.
    pub(in crate::ai) fn show_known(
        &self,
        jobs: &mut Vec<&Job>,
        known: &HashMap<Key, Verdict>,
        sink: &Sink,
    ) -> Result<(), Halt> {
        for job in jobs.extract_if(.., |job| known.contains_key(&job.key)) {
            (sink.show)(job, &known[&job.key], &self.step.render(self.subject, job.row)?.text);
        }
        Ok(())
    }

    /// The rows that failed before the run began to wait. Asking again after each wait would never end.
    pub(in crate::ai) async fn failed_before_the_wait(&self, jobs: &[&Job]) -> Result<HashMap<Key, Verdict>, Halt> {
        let Some((Wait { first_verdict, .. }, run)) = self.cx.waited().zip(self.cx.run_id()) else {
            return Ok(HashMap::default());
        };
        let (store, wanted) = (self.cx.library().store.clone(), HashSet::from_iter(jobs.iter().map(|job| job.key)));
        let found =
            blocking(move || Reader::open(&store)?.verdicts_of(run, first_verdict, |key| wanted.contains(&key)));
        Ok(found.await?.into_iter().collect())
    }
}
