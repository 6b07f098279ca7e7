//! The app's scheduler, which works unless `rowmill serve` does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use rowmill_engine::{Engine, News, Result, Scheduler};

pub struct Scheduling {
    /// The page is told of each run that ends after this, even of one that ends before the page has loaded.
    pub since: SystemTime,
    is_here: Arc<AtomicBool>,
}

pub fn start(engine: &Engine) -> Scheduling {
    let scheduling = Scheduling { since: SystemTime::now(), is_here: Arc::default() };
    let is_here = scheduling.is_here.clone();
    let hear = move |news| {
        if let News::TookOver = news {
            is_here.store(true, Ordering::Relaxed);
        }
    };
    tauri::async_runtime::spawn(Scheduler::new(engine).serve(std::future::pending(), hear));
    scheduling
}

impl Scheduling {
    /// How many triggers would stop firing, were the app to quit.
    pub fn triggers_here(&self, engine: &Engine) -> Result<usize> {
        if self.is_here.load(Ordering::Relaxed) { engine.count_triggers_on() } else { Ok(0) }
    }
}
