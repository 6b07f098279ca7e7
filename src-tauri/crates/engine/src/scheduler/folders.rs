//! Watching folders by looking at them, which also works on a network drive, and finds what came while nothing ran.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};

use crate::Result;
use crate::files::Stamp;
use crate::store::{Store, Trigger};
use crate::trigger::Watch;

const LEAST_PAUSE: SignedDuration = SignedDuration::from_secs(2);
/// A large folder is looked at less often, so that looking takes little of the time.
const PAUSE_PER_FILE: SignedDuration = SignedDuration::from_millis(2);

#[derive(Default)]
pub struct Lookout {
    last_look: Timestamp,
    pause: SignedDuration,
    /// The files that have changed, and since when each has been as it is now. A file's own time cannot tell that, since a
    /// copy may bear its original's.
    settling: HashMap<PathBuf, (Stamp, Timestamp)>,
}

impl Lookout {
    /// Fires each file that has changed and then settled, the oldest first.
    pub fn look(&mut self, trigger: &Trigger, watch: &Watch, store: &Store, now: Timestamp) -> Result<()> {
        let away = now.duration_since(self.last_look);
        if (SignedDuration::ZERO..self.pause).contains(&away) {
            return Ok(());
        }
        let found = watch.look().map_err(|error| format!("{} cannot be read: {error}.", watch.folder.display()));
        store.note_obstacle(trigger, found.as_ref().err().cloned())?;
        let (mut files, others) = found.unwrap_or_default();
        (self.last_look, self.pause) = (now, LEAST_PAUSE.max(PAUSE_PER_FILE * (files.len() + others) as i32));

        let (seen, before) = (store.seen_files(trigger.workflow)?, std::mem::take(&mut self.settling));
        files.retain(|(path, stamp)| seen.get(path) != Some(stamp));
        files.sort_by_key(|(_, stamp)| stamp.modified_ns);
        for (path, stamp) in files {
            let since =
                before.get(&path).filter(|(earlier, _)| *earlier == stamp).map_or(now, |(_, since)| now.min(*since));
            if now.duration_since(since).as_secs() >= watch.quiet_seconds.into() {
                store.fire_file(trigger.workflow, &path, stamp)?;
            } else {
                self.settling.insert(path, (stamp, since));
            }
        }
        Ok(())
    }
}
