//! `rowmill template`.

use rowmill_engine::{Engine, Result, templates};
use serde_json::json;

use crate::print;

pub fn list(json: bool) {
    if json {
        return print::json(&templates());
    }
    for entry in templates() {
        let needs = if entry.needs_provider { " (needs a provider)" } else { "" };
        print::line(format!("{:<22}{}{needs}", entry.id, entry.workflow.name));
    }
}

pub fn add(engine: &Engine, id: &str, json: bool) -> Result<()> {
    let name = engine.open_workflow(engine.create_from_template(id)?)?.name;
    print::message(format!("Added, with its sample data. Try it with: rowmill run \"{name}\""));
    if json {
        print::json(&json!({ "name": name }));
    }
    Ok(())
}
