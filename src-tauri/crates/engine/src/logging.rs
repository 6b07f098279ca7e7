//! The log file.
//!
//! Events carry ids, counts and kinds of fault. They never carry a prompt, a cell or a provider's
//! own words, any of which may quote a row.

use std::path::Path;

use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::{Error, Result};

const DAYS_KEPT: usize = 14;

/// Logs to a file a day in the library's `logs` folder. Call it once, after the engine is open.
pub fn log_to(home: &Path) -> Result<()> {
    let file = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("rowmill")
        .filename_suffix("log")
        .max_log_files(DAYS_KEPT);
    let failed = |cause: &dyn std::fmt::Display| Error::Failed(format!("The log file could not be opened: {cause}."));
    let folder = home.join("logs");
    std::fs::create_dir_all(&folder).map_err(|error| failed(&error))?;
    let file = file.build(folder).map_err(|error| failed(&error))?;
    let own_events = Targets::new().with_target("rowmill", Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_writer(file).log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(own_events).try_init().map_err(|error| failed(&error))
}
