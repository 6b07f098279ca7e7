//! `import` and `export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rowmill_engine::table::counted;
use rowmill_engine::{Choices, Engine, Error, Extra, ImportReview, NeedGroup, Result, WorkflowId};
use serde_json::json;

use crate::arguments::pair;
use crate::print;

#[derive(Args)]
pub struct ImportArguments {
    file: PathBuf,
    /// Allow all that it lists. Without this, it waits in the library and can do nothing
    #[arg(long)]
    trust: bool,
    /// Use a model of yours in place of one that it names
    #[arg(long, value_name = "THEIRS=YOURS", value_parser = pair::<String>, requires = "trust")]
    model: Vec<(String, String)>,
    /// Use a file of yours in place of one that it names
    #[arg(long = "file", value_name = "THEIRS=YOURS", value_parser = pair::<String>, requires = "trust")]
    files: Vec<(String, String)>,
}

#[derive(Args)]
pub struct ExportArguments {
    /// The name of a workflow in the library
    name: String,
    /// Write this file, and not standard output
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Include what is otherwise left out
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    with: Vec<With>,
}

#[derive(Clone, Copy, ValueEnum)]
enum With {
    TypedRows,
    SampleRows,
    Labels,
    Score,
    LongCodes,
}

impl With {
    fn extra(self) -> Extra {
        match self {
            With::TypedRows => Extra::TypedRows,
            With::SampleRows => Extra::SampleRows,
            With::Labels => Extra::Labels,
            With::Score => Extra::Score,
            With::LongCodes => Extra::LongCodes,
        }
    }
}

pub fn import(engine: &Engine, arguments: ImportArguments, json: bool) -> Result<()> {
    let ImportArguments { file, trust, model, files } = arguments;
    let choices = Choices { files: files.into_iter().collect(), models: model.into_iter().collect() };
    let id = engine.import(&file)?;
    let review = engine.review(id, &choices).or_else(|error| engine.discard_import(id).and(Err(error)))?;
    if trust {
        engine.allow(id, &choices)?;
    }
    let ImportReview { name, lines, parts, gaps, .. } = &review;
    if json {
        print::json(&json!({ "name": name, "allowed": trust, "needs": lines, "parts": parts, "gaps": gaps }));
    } else {
        print::line(describe(&review));
    }
    print::message(match trust {
        true => format!("Imported \"{name}\"."),
        false => format!("Imported \"{name}\". It can do nothing until you allow it, in the app or with --trust."),
    });
    Ok(())
}

/// Lets a command go on with an imported workflow only if the user allows it now, or has before.
pub fn require_allowed(engine: &Engine, id: WorkflowId, trust: bool) -> Result<()> {
    if !engine.is_held(id)? {
        return Ok(());
    }
    let review = engine.review(id, &Choices::default())?;
    let (name, list) = (&review.name, describe(&review));
    if !trust {
        return Err(Error::Refused(format!(
            "\"{name}\" was imported, and is not allowed yet.\n{list}\nTo allow that, add --trust."
        )));
    }
    print::message(format!("{list}\n\"{name}\" is allowed from now on."));
    engine.allow(id, &Choices::default())
}

fn describe(review: &ImportReview) -> String {
    let mut text = Vec::new();
    for lines in review.lines.chunk_by(|a, b| a.group == b.group) {
        text.push(
            match lines[0].group {
                NeedGroup::Starts => "It starts:",
                NeedGroup::Reads => "It reads:",
                NeedGroup::Writes => "It writes:",
                NeedGroup::Contacts => "It contacts:",
                NeedGroup::Uses => "It uses:",
            }
            .to_owned(),
        );
        for line in lines {
            let instead = line.instead_of.as_ref().map_or(String::new(), |theirs| format!(", in place of {theirs}"));
            // A line break in a name must not pass for another line of the list.
            text.push(format!("  {}{instead}", line.title).replace('\n', " "));
            text.extend(line.warnings.iter().map(|warning| format!("    {warning}")));
        }
    }
    if text.is_empty() {
        text.push("It reads, writes and contacts nothing.".to_owned());
    }
    text.extend((!review.parts.is_empty()).then(|| format!("It brings: {}.", review.parts.join(", "))));
    [text, review.gaps.clone()].concat().join("\n")
}

pub async fn export(
    engine: &Engine,
    ExportArguments { name, output, with }: ExportArguments,
    json: bool,
) -> Result<()> {
    let with: Vec<Extra> = with.into_iter().map(With::extra).collect();
    let export = engine.export(engine.saved(&name)?, with.clone()).await?;
    for option in With::value_variants().iter().filter(|option| !with.contains(&option.extra())) {
        let offer = export.extras.iter().find(|offer| offer.extra == option.extra());
        if let Some((offer, word)) = offer.zip(option.to_possible_value()) {
            print::message(format!("Left out, unless you add --with {}: {}.", word.get_name(), offer.detail));
        }
    }
    export.keys.iter().for_each(|place| print::message(format!("{place} held a key, which is left out.")));
    export.missing.iter().for_each(|name| print::message(format!("It uses {name}, which was not found.")));
    export.ungranted.iter().for_each(|title| print::message(format!("The grants of “{title}” are left out.")));
    if export.unread_keys > 0 {
        let keys = counted(export.unread_keys, "key");
        print::message(format!(
            "The keychain could not be read, so {keys} of yours could not be looked for in the file."
        ));
    }
    match output {
        None => print::document(&export.text),
        Some(path) => {
            export.write(&path)?;
            print::message(format!("Wrote {}.", path.display()));
            if json {
                print::json(&json!({ "name": export.name, "path": path }));
            }
        }
    }
    Ok(())
}
