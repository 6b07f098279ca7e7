//! `rowmill knowledge`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Subcommand, ValueEnum};
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{BaseEntry, BaseFile, BaseFileState, BaseId, Engine, Error, Indexing, Result, SearchBy};
use serde_json::{Value, json};

use crate::{Exit, print, run};

#[derive(Subcommand)]
pub enum Action {
    /// List the knowledge bases, or the files of one
    List { name: Option<String> },
    /// Add files and folders to a base, which is made if it is new, and index them
    Add {
        name: String,
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// The built-in model of a new base, such as builtin/multilingual
        #[arg(long)]
        model: Option<String>,
    },
    /// Take files and folders out of a base, or with none named delete the base. The documents are left alone
    Remove { name: String, paths: Vec<PathBuf> },
    /// Rename a base, and mend the library's workflows that search it
    Rename { name: String, new_name: String },
    /// Read the files that changed, in one base or in all. It goes on where an earlier update was stopped
    Update { name: Option<String> },
    /// Print the best passages for each query, from the base as it was last indexed
    Search {
        name: String,
        #[arg(required = true)]
        queries: Vec<String>,
        /// How many passages for each
        #[arg(long, default_value_t = 4)]
        passages: usize,
        /// Use only one of the two rankings
        #[arg(long)]
        only: Option<Ranking>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Ranking {
    Keyword,
    Meaning,
}

pub async fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<Exit> {
    let named = |name: &str| engine.knowledge_base_named(name);
    match action.unwrap_or(Action::List { name: None }) {
        Action::List { name: None } => list_bases(engine, json)?,
        Action::List { name: Some(name) } => list_files(engine, named(&name)?, json)?,
        Action::Add { name, paths, model } => {
            return update(engine, Some(add(engine, &name, &paths, model.as_deref())?), json).await;
        }
        Action::Remove { name, paths } if paths.is_empty() => engine.delete_knowledge_base(named(&name)?)?,
        Action::Remove { name, paths } => {
            paths.iter().try_for_each(|path| engine.remove_knowledge(named(&name)?, path))?;
        }
        Action::Rename { name, new_name } => engine.rename_knowledge_base(named(&name)?, &new_name)?,
        Action::Update { name } => return update(engine, name.as_deref().map(named).transpose()?, json).await,
        Action::Search { name, queries, passages, only } => {
            let by = only.map_or(SearchBy::Both, |only| match only {
                Ranking::Keyword => SearchBy::Keyword,
                Ranking::Meaning => SearchBy::Meaning,
            });
            search(engine, named(&name)?, queries, passages, by, json).await?;
        }
    }
    Ok(Exit::Done)
}

fn add(engine: &Engine, name: &str, paths: &[PathBuf], model: Option<&str>) -> Result<BaseId> {
    let Ok(id) = engine.knowledge_base_named(name) else {
        let id = engine.create_knowledge_base(name, model)?;
        let added = engine.add_knowledge(id, paths);
        return added.map(|()| id).or_else(|error| engine.delete_knowledge_base(id).and(Err(error)));
    };
    let bases = engine.knowledge_bases()?;
    if let Some(base) = bases.iter().find(|base| base.id == id && model.is_some_and(|model| model != base.model_id)) {
        return Err(Error::Refused(format!("\"{name}\" uses {}. For another model, make a new base.", base.model_id)));
    }
    engine.add_knowledge(id, paths).map(|()| id)
}

fn list_bases(engine: &Engine, json: bool) -> Result<()> {
    let row = |base: BaseEntry| [base.name, thousands(base.files), thousands(base.passages), base.model_id];
    let bases = engine.knowledge_bases()?;
    if json {
        print::json(&bases)
    } else {
        print::aligned(["NAME", "FILES", "PASSAGES", "MODEL"], bases.into_iter().map(row))
    }
    Ok(())
}

fn list_files(engine: &Engine, id: BaseId, json: bool) -> Result<()> {
    let row = |file: BaseFile| {
        let state = match file.state {
            BaseFileState::Indexed => "indexed",
            BaseFileState::Partial => "in part",
            BaseFileState::LeftOut => "left out",
            BaseFileState::Waiting => "waiting",
        };
        [file.name, state.to_owned(), thousands(file.passages), file.flaw.unwrap_or_default()]
    };
    let contents = engine.knowledge_contents(id)?;
    if json {
        print::json(&contents);
    } else {
        contents.sources.iter().for_each(|source| print::message(format!("From {}", source.display())));
        print::aligned(["FILE", "STATE", "PASSAGES", "WHY"], contents.files.into_iter().map(row));
    }
    Ok(())
}

/// It counts as incomplete where any file is left out.
async fn update(engine: &Engine, only: Option<BaseId>, json: bool) -> Result<Exit> {
    let (mut reports, mut exit) = (Vec::<Value>::new(), Exit::Done);
    for BaseEntry { id, name, .. } in engine.knowledge_bases()? {
        if only.is_some_and(|only| only != id) {
            continue;
        }
        let bar = run::progress_bar();
        let show = |&Indexing { downloading, done, total, ref file, share_of_file }: &Indexing| {
            run::show_count(&bar, (!downloading).then(|| "Indexing files".to_owned()), done, total);
            bar.set_message(
                file.as_ref().map_or(String::new(), |_| format!("{:.0}% of the next", share_of_file * 100.0)),
            );
        };
        let updated = engine.update_knowledge(id, show).await;
        bar.finish_and_clear();
        let (updated, mut files) = (updated?, engine.knowledge_contents(id)?.files);
        let passages: usize = files.iter().map(|file| file.passages).sum();
        print::message(format!(
            "{name}: {} read · {} removed · {} of {} embedded",
            counted(updated.read, "file"),
            thousands(updated.removed),
            thousands(updated.embedded),
            counted(passages, "passage")
        ));
        files.retain(|file| file.flaw.is_some());
        for BaseFile { name, flaw, .. } in &files {
            print::message(format!("  {name}: {}", flaw.as_deref().unwrap_or_default()));
            exit = Exit::Incomplete;
        }
        reports.push(json!({
            "name": name, "read": updated.read, "removed": updated.removed, "embedded": updated.embedded,
            "passages": passages, "leftOut": files,
        }));
    }
    match &reports[..] {
        _ if !json => {}
        [report] if only.is_some() => print::json(report),
        _ => print::json(&reports),
    }
    Ok(exit)
}

async fn search(
    engine: &Engine,
    id: BaseId,
    queries: Vec<String>,
    count: usize,
    by: SearchBy,
    json: bool,
) -> Result<()> {
    if !engine.knowledge_contents(id)?.is_current {
        print::message("Some files have changed since they were indexed. To take them in: rowmill knowledge update");
    }
    let (mut reports, is_one) = (Vec::new(), queries.len() == 1);
    for query in queries {
        let began = Instant::now();
        let hits = engine.search_knowledge(id, query.clone(), count, by).await?;
        if json {
            reports
                .push(json!({ "query": query, "elapsedMs": began.elapsed().as_secs_f64() * 1000.0, "passages": hits }));
            continue;
        } else if !is_one {
            print::line(format!("# {query}\n"));
        }
        hits.iter().for_each(|hit| print::line(format!("[{}]\n{}\n", hit.passage.source(), hit.passage.text)));
        if hits.is_empty() {
            print::message("No passage was found.");
        }
    }
    if json {
        print::json(&reports);
    }
    Ok(())
}
