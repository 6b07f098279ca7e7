//! [`Engine`]: all that the app and the command line can ask for.

mod activity;
mod assistant;
mod batches;
mod built_in;
mod compare;
mod conditions;
mod discovery;
mod documents;
mod drafts;
mod economies;
mod firing;
mod inbox;
mod inspect;
mod job;
mod knowledge;
mod map;
mod mcp;
mod one_off;
mod preview;
mod providers;
mod record_import;
mod records;
mod rows;
mod runs;
mod session;
mod sharing;
mod storage;
mod suggest;
mod templates;
mod triggers;
mod typed_keys;
mod versions;
mod view;
mod web;
mod workflows;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

pub use activity::{Activity, Follower, LiveRun};
pub use assistant::{Assignment, AssistRequest, Assistance};
pub use built_in::BuiltInEntry;
pub use compare::{Bench, CompareRequest};
pub use conditions::{CellTest, ColumnValues, Condition};
pub use discovery::{PriceList, ProviderKindInfo, provider_kinds};
pub use economies::{Economies, EconomyQuote, EconomyRequest};
pub use inspect::RowDetail;
pub use job::{Job, RunRequest, Target};
pub use knowledge::{BaseContents, BaseEntry, BaseFile, BaseFileState};
pub use map::{Link, MappedWorkflow, WorkflowMap};
pub use mcp::McpEntry;
pub use preview::{NodePreview, NodeState, Preview};
pub use providers::{ModelEntry, ProviderEntry};
pub use record_import::{ImportSource, Imported, RecordImport};
pub use records::{RecordDetail, RecordLabels};
pub use rows::{CellView, PinnedRow, RowQuery, RowView, RowWindow, TableRef};
pub use runs::RunHandle;
pub use suggest::Suggestion;
pub use templates::{TemplateEntry, templates};
pub use triggers::{TriggerStatus, TriggerTerms};
pub use typed_keys::TypedKey;
pub use versions::{ChangeView, Stretch, Version, Versions, stretches};
pub use view::{RowFilter, SortOrder, View};
pub use workflows::WorkflowEntry;

use self::session::Session;
use crate::desktop::Desktop;
use crate::journal::Journal;
use crate::knowledge::Knowledge;
use crate::models::Models;
use crate::run::Library;
use crate::store::{Settings, Store, WorkflowId};
use crate::{Error, Result};

/// A library, opened. Clones share it.
///
/// A method that is not `async` may wait for the disk, so a window calls it off its own thread.
#[derive(Clone)]
pub struct Engine {
    library: Library,
    /// The one for no workflow serves to look at runs of files.
    sessions: Arc<Mutex<HashMap<Option<WorkflowId>, Arc<Session>>>>,
}

impl Engine {
    /// `ROWMILL_HOME`, or else the platform's data folder.
    pub fn default_home() -> Result<PathBuf> {
        let chosen = std::env::var_os("ROWMILL_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let usual = || directories::BaseDirs::new().map(|folders| folders.data_local_dir().join("rowmill"));
        chosen.or_else(usual).ok_or_else(|| Error::Refused("Set ROWMILL_HOME to a folder for the library.".to_owned()))
    }

    pub fn open(home: &Path) -> Result<Engine> {
        let store = Arc::new(Store::open(home)?);
        // A library on a full disk must still open for reading.
        if store.recover_runs().is_err() {
            tracing::warn!("interrupted runs could not be marked as paused");
        }
        let journal = Arc::new(Journal::new(store.connect()?));
        let models = Arc::<Models>::default();
        let knowledge = Arc::new(Knowledge::new(store.clone(), models.clone()));
        let engine = Engine {
            library: Library { store, journal, models, desktop: Desktop::Absent, knowledge },
            sessions: Arc::default(),
        };
        engine.tidy();
        Ok(engine)
    }

    /// The same engine, showing its notices on this user's desktop.
    pub fn with_desktop(mut self) -> Engine {
        self.library.desktop = Desktop::Present;
        self
    }

    /// Shows a desktop notice, whose text is never taken for markup.
    pub fn show_notice(&self, title: &str, body: &str) -> Result<()> {
        self.library.desktop.show(title, body)
    }

    pub fn home(&self) -> &Path {
        self.store().home()
    }

    pub fn settings(&self) -> Result<Settings> {
        self.store().settings()
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        self.store().save_settings(settings)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.library.store
    }

    fn session(&self, id: impl Into<Option<WorkflowId>>) -> Arc<Session> {
        self.sessions.lock().entry(id.into()).or_default().clone()
    }
}
