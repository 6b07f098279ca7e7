//! Making a workflow whole: its paths are made full, and what it uses is put into one bundle.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;

use crate::Result;
use crate::files::{Access, file_name};
use crate::kind::Widget;
use crate::models::{DEFAULT_PRESET, Preset};
use crate::script::{SavedFunction, members, rename_members};
use crate::store::Store;
use crate::workflow::{Bundle, Workflow, is_file};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// What it uses of the library goes with it.
    Export,
    /// What it uses of the library stays a name.
    Inspect,
    /// As `Inspect`, and its own parts take names that are free in the library, or give way to identical ones.
    Install,
}

/// What a workflow's names and relative paths mean.
struct Origin {
    /// Tells its bundle from those of the files that it calls.
    owner: String,
    bundle: Rc<Bundle>,
    base: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Preset,
    Function,
    Workflow,
}

enum Part {
    Function(SavedFunction),
    Workflow(Box<Workflow>),
}

const LIBRARY: &str = "";

struct Gatherer<'a> {
    store: &'a Store,
    access: &'a Access,
    purpose: Purpose,
    library: Bundle,
    taken: HashSet<(Sort, String)>,
    /// The new name of each part, by its owner and its old name.
    names: HashMap<(Sort, String, String), String>,
    /// A queue, since a chain of calls may be longer than the stack is deep.
    waiting: VecDeque<(Part, Rc<Origin>)>,
    bundle: Bundle,
}

/// The only files that it opens are workflows which `access` lets it call. Parts that nothing uses are dropped.
pub fn gather(mut workflow: Workflow, access: &Access, store: &Store, purpose: Purpose) -> Result<Workflow> {
    let library = store.bundle()?;
    let mut taken = HashSet::new();
    if purpose == Purpose::Install {
        taken.extend(library.presets.iter().map(|preset| (Sort::Preset, preset.id.clone())));
        taken.extend(library.functions.iter().map(|function| (Sort::Function, function.name.clone())));
        taken.extend(store.workflow_names()?.into_iter().map(|name| (Sort::Workflow, name)));
    }
    let (names, waiting, bundle) = Default::default();
    let mut gatherer = Gatherer { store, access, purpose, library, taken, names, waiting, bundle };
    let origin = Origin::of(&mut workflow, "/".to_owned(), access.base.clone());
    gatherer.follow(&mut workflow, &origin);
    while let Some((part, origin)) = gatherer.waiting.pop_front() {
        match part {
            Part::Function(function) => {
                let code = gatherer.code(&function.code, &origin);
                gatherer.bundle.functions.push(SavedFunction { code, ..function });
            }
            Part::Workflow(mut called) => {
                gatherer.follow(&mut called, &origin);
                gatherer.bundle.workflows.push(*called);
            }
        }
    }
    Ok(Workflow { uses: gatherer.bundle, ..workflow })
}

impl Origin {
    fn of(workflow: &mut Workflow, owner: String, base: PathBuf) -> Rc<Origin> {
        Rc::new(Origin { owner, bundle: Rc::new(std::mem::take(&mut workflow.uses)), base })
    }
}

impl Gatherer<'_> {
    fn follow(&mut self, workflow: &mut Workflow, origin: &Rc<Origin>) {
        for node in &mut workflow.nodes {
            for widget in [Widget::Read, Widget::Write] {
                node.rewrite(widget, |path| origin.base.join(path).to_string_lossy().into_owned());
            }
            node.rewrite(Widget::Preset, |id| self.preset(id, origin).unwrap_or_else(|| id.to_owned()));
            node.rewrite(Widget::Script, |code| self.code(code, origin));
            node.rewrite(Widget::Workflow, |name| self.workflow(name, origin));
        }
    }

    /// A part's name in the bundle, and whether it has yet to be put there.
    fn name(&mut self, sort: Sort, owner: &str, key: &str, wanted: &str) -> (String, bool) {
        let key = (sort, owner.to_owned(), key.to_owned());
        if let Some(name) = self.names.get(&key) {
            return (name.clone(), false);
        }
        let gap = if sort == Sort::Workflow { " " } else { "_" };
        let name = unique(wanted, gap, |name| !self.taken.insert((sort, name.to_owned())));
        self.names.insert(key, name.clone());
        (name, true)
    }

    fn preset(&mut self, id: &str, origin: &Origin) -> Option<String> {
        let (preset, owner) = match (origin.bundle.preset(id), self.library.preset(id), self.purpose) {
            (Some(own), Some(users), Purpose::Install) if own == users => return None,
            (Some(own), ..) => (own.clone(), &*origin.owner),
            (None, Some(users), Purpose::Export) if id != DEFAULT_PRESET => (users.clone(), LIBRARY),
            _ => return None,
        };
        let (id, is_new) = self.name(Sort::Preset, owner, id, &format!("user/{}", file_name(id)));
        if is_new {
            let is_taken = |name: &str| self.library.presets.iter().any(|users| users.name == name);
            let name = unique(&preset.name, " ", |name| self.purpose == Purpose::Install && is_taken(name));
            self.bundle.presets.push(Preset { id: id.clone(), name, ..preset });
        }
        Some(id)
    }

    fn code(&mut self, code: &str, origin: &Rc<Origin>) -> String {
        rename_members(code, "functions", |name| self.function(name, origin))
    }

    fn function(&mut self, name: &str, origin: &Rc<Origin>) -> Option<String> {
        let is_the_users = || called(name, &[&origin.bundle, &self.library]) == called(name, &[&self.library]);
        let (code, owner) = match (origin.bundle.function(name), self.library.function(name), self.purpose) {
            (Some(_), Some(_), Purpose::Install) if is_the_users() => return None,
            (Some(own), ..) => (own.to_owned(), &*origin.owner),
            (None, Some(users), Purpose::Export) => (users.to_owned(), LIBRARY),
            _ => return None,
        };
        let (name, is_new) = self.name(Sort::Function, owner, name, name);
        if is_new {
            self.waiting.push_back((Part::Function(SavedFunction { name: name.clone(), code }), origin.clone()));
        }
        Some(name)
    }

    /// A file that cannot be opened is left as its full path.
    fn workflow(&mut self, reference: &str, origin: &Rc<Origin>) -> String {
        let path = origin.base.join(reference);
        let (owner, key, found) = match origin.bundle.workflow(reference) {
            Some(own) => (&*origin.owner, reference.to_owned(), Some((own.clone(), None))),
            None if is_file(reference) => {
                let path = self.access.readable(&path).unwrap_or(path);
                let found = self.open(&path).map(|called| (called, path.parent().map(Path::to_owned)));
                (LIBRARY, path.to_string_lossy().into_owned(), found)
            }
            None => (
                LIBRARY,
                reference.to_owned(),
                self.saved(reference).map(|called| (called.clone(), called.input_folder())),
            ),
        };
        let Some((mut called, base)) = found else { return key };
        let (name, is_new) = self.name(Sort::Workflow, owner, &key, &callable(&called.name));
        if is_new {
            let inherits = owner != LIBRARY && called.uses.is_empty();
            let own = Origin::of(&mut called, format!("{owner}/{key}"), base.unwrap_or_else(|| origin.base.clone()));
            let called = Box::new(Workflow { name: name.clone(), ..called });
            self.waiting.push_back((Part::Workflow(called), if inherits { origin.clone() } else { own }));
        }
        name
    }

    fn open(&self, path: &Path) -> Option<Workflow> {
        Workflow::read(&self.access.readable(path).ok()?).ok()
    }

    fn saved(&self, name: &str) -> Option<Workflow> {
        let id = self.store.workflow_named(name).ok().filter(|_| self.purpose == Purpose::Export)?;
        self.store.workflow(id).ok()
    }
}

/// A name by which a workflow can be called, and that is never taken for a file's.
pub(super) fn callable(name: &str) -> String {
    match name.trim_end_matches(".json") {
        name if name.trim().is_empty() => "Workflow".to_owned(),
        name => name.to_owned(),
    }
}

/// The function `name` and all that it calls, each with its code from the first of `bundles` that has it.
pub(super) fn called<'a>(name: &'a str, bundles: &[&'a Bundle]) -> IndexMap<&'a str, Option<&'a str>> {
    let (mut found, mut wanted) = (IndexMap::new(), vec![name]);
    while let Some(name) = wanted.pop() {
        let code = bundles.iter().find_map(|bundle| bundle.function(name));
        if found.insert(name, code).is_none() {
            wanted.extend(members(code.unwrap_or_default(), "functions"));
        }
    }
    found
}

/// `name`, or else the first of `name 2`, `name 3`… that is free.
pub fn unique(name: &str, gap: &str, mut is_taken: impl FnMut(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2_u64..).map(|count| format!("{name}{gap}{count}")));
    names.find(|name| !is_taken(name)).expect("the numbers do not run out")
}
