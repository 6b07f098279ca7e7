//! Running code that a model wrote, once, on one row.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::{RowId, Table};
use serde_json::json;

use super::clock::timed;
use super::values::{returned, row_json, rows_json};
use super::world::World;
use super::{Limits, Mode, Program};
use crate::run::{Context, Unanswered};
use crate::web::{Client, mention};

/// All that such code is given.
pub struct Setting {
    /// The code of each saved function, by name.
    pub functions: IndexMap<String, String>,
    pub secrets: Vec<String>,
    pub client: Arc<Client>,
}

impl Setting {
    /// What `code` returns, as JSON. `id` is what its calls to the web are journalled under.
    pub async fn run(
        &self,
        cx: &Context,
        code: &str,
        rows: &Table,
        per_row: bool,
        id: RowId,
    ) -> Result<String, Unanswered> {
        let (parameters, input) = if per_row { ("row", row_json(rows, 0)) } else { ("rows", rows_json(rows)) };
        let limits = Limits::default();
        let program = Program { code: code.to_owned(), parameters, functions: self.functions.clone(), limits };
        let secrets: IndexMap<_, _> = self.secrets.iter().map(|name| (name, mention::of(name))).collect();
        let setup =
            json!({ "mode": Mode::Entry, "columns": [], "secrets": secrets, "now": cx.moment().now.timestamp() });
        let (context, client) = (cx.clone(), self.client.clone());
        let json = timed(limits, cx.control(), move |clock| {
            let world = Rc::new(World::new(context.clone(), client));
            world.turn_to(id, true);
            Ok(program.start(&setup.to_string(), context.control(), clock, Some(world), |call| call(&input, 0)))
        })
        .await???;
        Ok(returned(&json, 1)?.first().map(|(_, cells)| mention::shown(cells[0].get())).unwrap_or_default())
    }
}
