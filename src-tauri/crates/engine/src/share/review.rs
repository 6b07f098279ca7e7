//! What an imported workflow would do here, for the user to allow.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::export::forget_unopened_files;
use super::survey::{Use, survey};
use super::{Need, NeedGroup, Purpose, gather, models};
use crate::error::unknown;
use crate::files::{Access, listing, resolve};
use crate::keys;
use crate::kind::Widget;
use crate::models::Models;
use crate::store::Store;
use crate::workflow::{Bundle, Node, Workflow};
use crate::{Error, Result, nodes};

/// The user's own files and models, each by the `name` of the need that it is to meet.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct Choices {
    #[ts(type = "Record<string, string>")]
    pub files: BTreeMap<String, String>,
    #[ts(type = "Record<string, string>")]
    pub models: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ImportReview {
    pub name: String,
    pub description: Option<String>,
    pub nodes: usize,
    pub lines: Vec<ReviewLine>,
    /// What comes with it, by the names that it would have in the library.
    pub parts: Vec<String>,
    /// What will have to be mended before it can run.
    pub gaps: Vec<String>,
    /// The workflow as it would be saved.
    pub text: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReviewLine {
    pub group: NeedGroup,
    /// As the file has it.
    pub need: Need,
    pub is_folder: bool,
    /// With the user's own file or model in its place.
    pub title: String,
    /// The title that it had, where the user's own has taken its place.
    pub instead_of: Option<String>,
    pub nodes: Vec<String>,
    pub warnings: Vec<String>,
}

/// A workflow that waits to be allowed, and the folder that its file was in.
pub(crate) struct Import {
    pub workflow: Workflow,
    pub folder: PathBuf,
}

impl Import {
    /// Opens the file and the workflow files in its folder that it calls, so that none can change once reviewed.
    pub fn read(path: &Path, store: &Store) -> Result<Import> {
        let folder = resolve(path).parent().map(Path::to_owned).unwrap_or_default();
        let mut workflow = gather(Workflow::read(path)?, &Access::new(folder.clone(), false), store, Purpose::Inspect)?;
        forget_unopened_files(&mut workflow);
        for node in workflow.all_nodes_mut() {
            node.clear_grants();
            for widget in [Widget::Read, Widget::Write] {
                // Links and `..` are followed, so that the review says where a path really leads. One that starts
                // elsewhere is not even looked at, since it may name another computer.
                let followed = |path: &Path| if path.starts_with(&folder) { resolve(path) } else { path.to_owned() };
                node.rewrite(widget, |path| followed(path.as_ref()).to_string_lossy().into_owned());
            }
        }
        Ok(Import { workflow, folder })
    }

    /// The workflow as it joins the library, with the parts that are to join too.
    pub fn settled(&self, choices: &Choices, store: &Store) -> Result<Workflow> {
        let (mut whole, library) = (self.workflow.clone(), store.bundle()?);
        let Choices { files, models } = self.completed(choices, &library, store)?;
        models::replace(&mut whole, &models, &library);
        for node in whole.all_nodes_mut() {
            for widget in [Widget::Read, Widget::Write] {
                node.rewrite(widget, |path| files.get(path).map_or(path, String::as_str).to_owned());
            }
        }
        gather(whole, &Access::new(self.folder.clone(), false), store, Purpose::Install)
    }

    /// `choices`, with full paths, and with a stand-in for each model whose provider the user lacks.
    fn completed(&self, choices: &Choices, library: &Bundle, store: &Store) -> Result<Choices> {
        let providers: Vec<_> = store.providers()?.into_iter().map(|stored| stored.provider).collect();
        let (mut paths, mut ids) = (IndexSet::new(), IndexSet::new());
        for Use { need, .. } in survey(&self.workflow, library) {
            match need {
                Need::Read(path) | Need::Write(path) => paths.insert(path),
                Need::Model(id) => ids.insert(id),
                _ => continue,
            };
        }
        let named = |thing, name: String, names: &IndexSet<String>| match names.contains(&name) {
            true => Ok(name),
            false => Err(Error::Refused(unknown(thing, &name, names.iter().map(String::as_str)))),
        };
        let mut completed = Choices::default();
        completed.models.extend(ids.iter().filter_map(|id| Some((id.clone(), models::stand_in(id, &providers)?))));
        for (id, own) in &choices.models {
            if models::stand_in(own, &providers).is_some() {
                let (name, _) = own.split_once('/').unwrap_or((own, ""));
                return Err(Error::Refused(unknown("provider", name, providers.iter().map(|it| it.name.as_str()))));
            }
            completed.models.insert(named("model", id.clone(), &ids)?, own.clone());
        }
        for (path, own) in &choices.files {
            let path = named("file", self.folder.join(path).to_string_lossy().into_owned(), &paths)?;
            completed.files.insert(path, resolve(own.as_ref()).to_string_lossy().into_owned());
        }
        Ok(completed)
    }

    pub fn review(&self, choices: &Choices, models: &Models, store: &Store) -> Result<ImportReview> {
        let (library, settled) = (store.bundle()?, self.settled(choices, store)?);
        let choices = self.completed(choices, &library, store)?;
        let mut lines = IndexMap::<Need, ReviewLine>::new();
        for Use { need, within, node, setting, is_idle } in survey(&self.workflow, &library) {
            if is_idle && matches!(&need, Need::Read(path) if Path::new(path).starts_with(&self.folder)) {
                continue;
            }
            let own = |chosen: &BTreeMap<String, String>, name| chosen.get(name).unwrap_or(name).clone();
            let met = match &need {
                Need::Read(path) => Need::Read(own(&choices.files, path)),
                Need::Write(path) => Need::Write(own(&choices.files, path)),
                Need::Model(id) => Need::Model(own(&choices.models, id)),
                other => other.clone(),
            };
            let warnings = match &met {
                Need::Model(id) => models::lacks(id, node, &[&self.workflow.uses, &library], models, store),
                _ => Vec::from_iter(self.warning(&met, met != need, store)),
            };
            let is_folder = node.settings(Widget::Folder).any(|name| name == setting);
            let line = lines.entry(need.clone()).or_insert_with(|| ReviewLine {
                group: need.group(),
                title: if is_folder { format!("Every document in {}", met.title()) } else { met.title() },
                instead_of: (met != need).then(|| need.title()),
                need,
                is_folder,
                nodes: Vec::new(),
                warnings: Vec::new(),
            });
            line.nodes.push(within.map_or(node.title(), |name| format!("{} in “{name}”", node.title())));
            line.warnings = Vec::from_iter(line.warnings.drain(..).chain(warnings).collect::<IndexSet<_>>());
        }
        lines.sort_by_key(|_, line| line.group);
        Ok(ImportReview {
            lines: lines.into_values().collect(),
            parts: settled
                .uses
                .parts()
                .into_iter()
                .chain(settled.nodes.iter().filter_map(Node::shared_score))
                .collect(),
            gaps: gaps(&settled, &library),
            nodes: settled.nodes.len(),
            text: settled.to_json(),
            name: settled.name,
            description: settled.description,
        })
    }

    fn warning(&self, need: &Need, is_chosen: bool, store: &Store) -> Option<String> {
        let warning = match need {
            Need::Read(path) | Need::Write(path) if !is_chosen && !Path::new(path).starts_with(&self.folder) => {
                "This is outside the folder that the workflow came in."
            }
            Need::Read(path) if !Path::new(path).exists() && !listing::is_pattern(path.as_ref()) => {
                "It is not there. Choose your own, now or later."
            }
            Need::Write(path) if Path::new(path).exists() => "A file of that name is there already.",
            Need::PublicSites => "It can send your rows to any site.",
            Need::Secret(name) => match store.secret(name) {
                Ok(secret) => return Some(format!("It could act as you at {}.", secret.about.hosts.join(", "))),
                Err(_) => "You have no secret of that name. Add it in Settings before you run it.",
            },
            Need::Tool(id) if store.tool(id).is_err() => "You have no such tool. Add its connection in Settings.",
            Need::Tool(_) => "It could do all that this tool does, as you.",
            Need::Knowledge(name) if store.base_named(name).is_err() => "You have no knowledge base of that name.",
            Need::Knowledge(_) => "It could pass on anything that these documents say.",
            Need::Function(name) if store.function_code(name).is_err() => "You have no function of that name.",
            Need::Workflow(name) | Need::Events(name) if store.workflow_named(name).is_err() => {
                "You have no workflow of that name."
            }
            Need::Workflow(_) => "It could do all that this workflow of yours does, with rows of its own.",
            _ => return None,
        };
        Some(warning.to_owned())
    }
}

fn gaps(whole: &Workflow, library: &Bundle) -> Vec<String> {
    let mut gaps = IndexSet::new();
    for node in whole.all_nodes() {
        let title = node.title();
        if nodes::find(&node.kind).is_none() {
            gaps.insert(format!("“{title}” is a kind of node that this release does not have."));
        }
        if node.settings(Widget::Rows).any(|rows| !node.config.contains_key(rows)) {
            gaps.insert(format!("“{title}” came without its rows. Type or paste your own."));
        }
        if node.settings(Widget::Grants).next().is_some() {
            gaps.insert(format!("“{title}” comes with no grants. Tick what it may use."));
        }
        if node.texts(Widget::Preset).any(|(_, id)| whole.uses.preset(id).or(library.preset(id)).is_none()) {
            gaps.insert(format!("“{title}” came without its preset. Choose one of your own."));
        }
    }
    keys::edit_texts(whole.clone(), &mut |place, text| {
        gaps.extend(text.contains(keys::REMOVED).then(|| format!("{} held a key, which was left out.", place.words)));
    });
    gaps.into_iter().collect()
}
