//! `rowmill function`.

use std::path::PathBuf;

use clap::Subcommand;
use rowmill_engine::{Engine, Error, Result, SavedFunction};

use crate::print;

#[derive(Subcommand)]
pub enum Action {
    /// Save a function, or replace the one of that name
    Add {
        name: String,
        /// A file that holds one function, such as (text) => text.trim()
        file: PathBuf,
    },
    /// List the saved functions
    List,
    /// Print a function's code
    Show { name: String },
    /// Remove a function. Runs that have begun keep their copy
    Remove { name: String },
}

pub fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<()> {
    match action.unwrap_or(Action::List) {
        Action::Add { name, file } => {
            let code = std::fs::read_to_string(&file)
                .map_err(|error| Error::Refused(format!("{} cannot be read: {error}.", file.display())))?;
            engine.save_function(&SavedFunction { name: name.clone(), code })?;
            print::message(format!("Saved. A script calls it as functions.{name}."));
        }
        Action::Show { name } => print::line(engine.function_code(&name)?.trim_end()),
        Action::Remove { name } => engine.delete_function(&name)?,
        Action::List if json => print::json(&engine.functions()?),
        Action::List => engine.functions()?.iter().for_each(|function| print::line(&function.name)),
    }
    Ok(())
}
