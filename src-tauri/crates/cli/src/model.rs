//! `model` and `suggest`.

use std::path::Path;

use rowmill_engine::{BuiltInEntry, Engine, Result};

use crate::arguments::JobArguments;
use crate::print;

pub fn manage(engine: &Engine, id: Option<&str>, folder: Option<&Path>, json: bool) -> Result<()> {
    if let Some(id) = id {
        engine.set_model_folder(id, folder)?;
    }
    let row = |model: BuiltInEntry| {
        let files = match model.folder {
            Some(folder) => folder.display().to_string(),
            None if model.present => "downloaded".to_owned(),
            None => format!("{} MB, fetched on first use", model.download_bytes / 1_000_000),
        };
        [model.id, model.title.to_owned(), files]
    };
    let models = engine.built_in_models()?;
    if json {
        print::json(&models)
    } else {
        print::aligned(["MODEL", "NAME", "FILES"], models.into_iter().map(row))
    }
    Ok(())
}

/// Prints the categories as JSON, in the form that the node's `categories` setting takes.
pub async fn suggest(engine: &Engine, job: JobArguments, node: &str, unsure: bool, json: bool) -> Result<()> {
    let suggestion = engine.suggest_categories(job.into_job(engine)?, &node.into(), unsure).await?;
    print::message(format!("1 call at most · {}", print::cost(suggestion.cost_usd)));
    if json {
        print::json(&suggestion)
    } else {
        print::line(serde_json::to_string_pretty(&suggestion.categories).expect("it is plain data"))
    }
    Ok(())
}
