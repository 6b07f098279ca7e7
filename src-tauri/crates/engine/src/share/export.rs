//! One file that holds a workflow and what it uses, and nothing of this computer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rowmill_llm::Secret;
use rowmill_table::counted;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::gather::callable;
use super::survey::survey;
use super::{Need, Purpose, gather, unique};
use crate::Result;
use crate::files::{Access, file_name, resolve};
use crate::keys::{self, Likeness, Sieve};
use crate::kind::Widget;
use crate::store::Store;
use crate::workflow::{Bundle, CompareSetup, Node, Workflow, is_file};

/// What an export holds only where the user asks for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Extra {
    TypedRows,
    SampleRows,
    Labels,
    /// A node's score, with the labelled rows that it was measured on.
    Score,
    /// Text that may be a key, and may as well be the id of a document.
    LongCodes,
}

/// An extra that the workflow has.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ExtraOffer {
    pub extra: Extra,
    /// How much of it there is, and where.
    pub detail: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    pub name: String,
    pub nodes: usize,
    /// The presets, functions and workflows that go with it.
    pub parts: Vec<String>,
    /// What it names and does not hold, each without repeats.
    pub files: Vec<String>,
    pub models: Vec<String>,
    pub secrets: Vec<String>,
    /// What it uses that could not be found, and so cannot go with it.
    pub missing: Vec<String>,
    /// The agents whose grants were left out.
    pub ungranted: Vec<String>,
    /// Where a key was left out.
    pub keys: Vec<String>,
    /// How many of the library's keys the keychain would not give, so that they could not be looked for.
    pub unread_keys: usize,
    pub extras: Vec<ExtraOffer>,
    /// The file itself.
    pub text: String,
}

impl Export {
    /// A file under `folder` keeps its place there, and any other keeps only its name.
    pub(crate) fn new(
        workflow: Workflow,
        folder: &Path,
        with: &[Extra],
        known: &[Secret],
        store: &Store,
    ) -> Result<Export> {
        let mut whole = gather(workflow, &Access::new(folder.to_owned(), true), store, Purpose::Export)?;
        let ungranted = whole.all_nodes_mut().filter_map(|node| node.clear_grants().then(|| node.title())).collect();
        make_paths_relative(&mut whole, &resolve(folder));
        forget_unopened_files(&mut whole);
        let mut extras = Vec::new();
        for extra in [Extra::TypedRows, Extra::SampleRows, Extra::Labels, Extra::Score] {
            let holders: Vec<_> = whole.all_nodes().filter(|node| rows_in(node, extra) > 0).collect();
            let count = counted(holders.iter().map(|node| rows_in(node, extra)).sum(), "row");
            let titles: IndexSet<_> = holders.iter().map(|node| format!("“{}”", node.title())).collect();
            extras.extend(offer(extra, &format!("{count} in "), titles));
            whole.all_nodes_mut().filter(|_| !with.contains(&extra)).for_each(|node| remove_rows(node, extra));
        }

        let [likely, possible] = [Likeness::Likely, Likeness::Possible].map(|least| Sieve { least, known });
        let (mut keys, mut codes) = (IndexSet::new(), IndexSet::new());
        let whole = keys::edit_texts(likely.clean(whole), &mut |place, text| {
            keys.extend(text.contains(keys::REMOVED).then(|| place.words.to_owned()));
            codes.extend(possible.find_at(text, place).first().map(|_| place.words.to_owned()));
        });
        extras.extend(offer(Extra::LongCodes, "", codes));
        let mut whole = if with.contains(&Extra::LongCodes) { whole } else { possible.clean(whole) };
        whole.all_nodes_mut().for_each(drop_altered_score_rows);

        let needs: IndexSet<_> = survey(&whole, &Bundle::default()).into_iter().map(|it| it.need).collect();
        let named = |name: fn(&Need) -> Option<&String>| {
            Vec::from_iter(
                needs.iter().filter_map(name).filter(|name| !name.is_empty()).cloned().collect::<IndexSet<_>>(),
            )
        };
        Ok(Export {
            files: named(|need| if let Need::Read(path) | Need::Write(path) = need { Some(path) } else { None }),
            models: named(|need| if let Need::Model(id) = need { Some(id) } else { None }),
            secrets: named(|need| if let Need::Secret(name) = need { Some(name) } else { None }),
            missing: named(
                |need| if let Need::Function(name) | Need::Workflow(name) = need { Some(name) } else { None },
            ),
            parts: whole.uses.parts(),
            keys: keys.into_iter().collect(),
            ungranted,
            unread_keys: 0,
            nodes: whole.nodes.len(),
            text: whole.to_json(),
            name: whole.name,
            extras,
        })
    }
}

fn offer(extra: Extra, before: &str, places: IndexSet<String>) -> Option<ExtraOffer> {
    let places = Vec::from_iter(places).join(", ");
    (!places.is_empty()).then(|| ExtraOffer { extra, detail: format!("{before}{places}") })
}

fn rows_in(node: &Node, extra: Extra) -> usize {
    match extra {
        Extra::TypedRows => {
            node.settings(Widget::Rows).filter_map(|rows| node.config.get(rows)?.as_array()).map(Vec::len).sum()
        }
        Extra::SampleRows => node.sample.as_ref().map_or(0, Vec::len) + node.pinned.len(),
        Extra::Labels => node.corrections.len(),
        Extra::Score => node.compare.iter().flat_map(|setup| &setup.shared).map(|shared| shared.rows.len()).sum(),
        Extra::LongCodes => 0,
    }
}

fn remove_rows(node: &mut Node, extra: Extra) {
    match extra {
        // With no such setting the node asks to be filled in, where an empty table would give wrong results.
        Extra::TypedRows => node.settings(Widget::Rows).for_each(|rows| drop(node.config.shift_remove(rows))),
        Extra::SampleRows => (node.sample, node.pinned) = Default::default(),
        Extra::Labels => node.corrections.clear(),
        Extra::Score => {
            let rest = node.compare.take().map(|setup| CompareSetup { shared: None, own_rows: false, ..setup });
            node.compare = rest.filter(|setup| *setup != CompareSetup::default());
        }
        Extra::LongCodes => {}
    }
}

/// A row that a key was taken out of is not the one that was scored, and would keep the rest from being compared on.
fn drop_altered_score_rows(node: &mut Node) {
    let Some(setup) = &mut node.compare else { return };
    setup.shared.take_if(|shared| {
        shared.rows.retain(|row| !row.cells.values().any(keys::was_removed_from));
        shared.rows.is_empty()
    });
}

fn make_paths_relative(whole: &mut Workflow, folder: &Path) {
    const WIDGETS: [Widget; 2] = [Widget::Read, Widget::Write];
    let inner: Vec<_> = whole.all_nodes().flat_map(Node::inner_nodes).map(|(_, node)| node).collect();
    let paths =
        whole.all_nodes().chain(&inner).flat_map(|node| WIDGETS.into_iter().flat_map(|widget| node.texts(widget)));
    let paths: IndexSet<PathBuf> = paths.map(|(_, path)| resolve(path.as_ref())).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.starts_with(folder));
    let mut names = HashMap::<PathBuf, String>::new();
    for path in inside {
        let parts: Vec<_> = path.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy()).collect();
        let name = if parts.is_empty() { ".".to_owned() } else { parts.join("/") };
        names.insert(path, name);
    }
    for path in outside {
        // Two files of one name must not become one file.
        let ending = path.extension().map_or(String::new(), |ending| format!(".{}", ending.to_string_lossy()));
        let stem = path.file_stem().unwrap_or("files".as_ref()).to_string_lossy();
        let stem = unique(&stem, "-", |stem| names.values().any(|name| *name == format!("{stem}{ending}")));
        names.insert(path, stem + &ending);
    }
    for node in whole.all_nodes_mut() {
        WIDGETS.into_iter().for_each(|widget| node.rewrite(widget, |path| names[&resolve(path.as_ref())].clone()));
    }
}

/// A called file that is not in the bundle becomes the name of a workflow that is missing. So its path does
/// not leave with an export, and what nobody has reviewed does not run with an import.
pub(super) fn forget_unopened_files(whole: &mut Workflow) {
    for node in whole.all_nodes_mut() {
        node.rewrite(Widget::Workflow, |name| if is_file(name) { callable(&file_name(name)) } else { name.to_owned() });
    }
}
