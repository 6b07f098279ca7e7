use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::{Cell, Column, ColumnType, Field, Heading, Key, Keys, RowStatus, Table, counted, thousands};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::{column, plain};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step};
use crate::run::Mode;
use crate::workflow::{MAIN, NodeId};

const RIGHT: &str = "right";
const LEFT_ONLY: &str = "leftOnly";
const RIGHT_ONLY: &str = "rightOnly";
const MAX_ROWS: usize = 20_000_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Join {
    /// Rows match where all these pairs of columns are alike. An empty cell matches nothing.
    #[serde(default)]
    #[schemars(title = "Match on", extend("x-widget" = "records"))]
    on: Vec<Pair>,
    /// Takes "ACME  Ltd" for "Acme Ltd".
    #[serde(default)]
    #[schemars(title = "Ignore case and spacing", extend("x-half" = true))]
    ignore_case: bool,
    /// A left join, as with VLOOKUP: a row with no match stays in the main output, with empty cells.
    #[serde(default)]
    #[schemars(title = "Keep unmatched rows", extend("x-half" = true))]
    keep_unmatched: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Pair {
    #[schemars(title = "Left column", extend("x-widget" = "inputColumn"))]
    left: String,
    /// The same as the left one if left empty.
    #[schemars(title = "Right column", extend("x-widget" = "inputColumn", "x-port" = RIGHT))]
    right: String,
}

impl Kind for Join {
    const ABOUT: About = About {
        kind: "table.join",
        title: "Join tables",
        description: "Like VLOOKUP: adds the columns of the matching rows in another table, and shows what has no match.",
        category: Category::Table,
        inputs: &[
            InputPort { name: MAIN, description: "The left table", required: true, many: false },
            InputPort { name: RIGHT, description: "The table to look rows up in", required: true, many: false },
        ],
        outputs: &[MAIN, LEFT_ONLY, RIGHT_ONLY],
        built_in: false,
        examples: &[Example::plain(
            "Each person's manager, with the same file on both sides",
            r#"{ "on": [{ "left": "boss", "right": "id" }] }"#,
            "id,name,boss\n1,Ada,\n2,Bo,1\n",
            "id,name,boss,in_name,in_boss\n2,Bo,1,Ada,\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.needs_every_row();
        if self.on.is_empty() {
            return scope.refuse(Some("on"), "Choose the columns that must match.");
        }
        scope.summarise(format!("On {}", self.on.iter().map(|pair| pair.left.as_str()).collect::<Vec<_>>().join(", ")));
        let inputs = scope.inputs().filter(|inputs| inputs.at(MAIN).and(inputs.at(RIGHT)).is_some())?;
        let (shapes, _) = scope.accept("on", self.join(&inputs, scope.node()))?;
        shapes.iter().for_each(|(port, shape)| scope.predict_port(port, shape));
        plain(move |cx, inputs| {
            let settled = (cx.mode() == Mode::Preview).then(|| inputs.without_pending());
            let (outputs, notes) = self.join(settled.as_ref().unwrap_or(inputs), cx.node())?;
            notes.into_iter().for_each(|note| cx.note(note));
            Ok(outputs)
        })
    }
}

impl Pair {
    /// The two columns, in a form in which the same value has the same key in both.
    fn columns(&self, left: &Table, right: &Table) -> Result<(Column, Column), String> {
        let right_name = if self.right.is_empty() { &self.left } else { &self.right };
        let left = column(left, &self.left).map_err(|cause| format!("On the left: {cause}"))?;
        let right = column(right, right_name).map_err(|cause| format!("On the right: {cause}"))?;
        for (text, typed) in [(left, right), (right, left)] {
            if text.kind() == ColumnType::Text && typed.kind() != ColumnType::Text {
                text.doubt().map_or(Ok(()), Err)?;
                // One stray word makes a column text, and then only spellings can be compared.
                if typed.kind() != ColumnType::Number {
                    return Ok((left.as_text(), right.as_text()));
                }
            }
        }
        Ok((left.clone(), right.clone()))
    }
}

/// The usable rows of one table, by key.
struct Side<'a> {
    table: &'a Table,
    columns: Vec<Column>,
    keys: Vec<Option<Key>>,
    rows_of: HashMap<Key, Vec<usize>>,
}

impl<'a> Side<'a> {
    fn new(table: &'a Table, columns: Vec<Column>, is_loose: bool) -> Side<'a> {
        let (mut keyer, mut rows_of) =
            (Keys::new(columns.iter().collect(), is_loose), HashMap::<Key, Vec<usize>>::new());
        let keys: Vec<_> =
            (0..table.len()).map(|row| keyer.of_filled(row).filter(|_| table.statuses()[row].is_usable())).collect();
        keys.iter()
            .enumerate()
            .for_each(|(row, key)| key.iter().for_each(|key| rows_of.entry(*key).or_default().push(row)));
        Side { table, columns, keys, rows_of }
    }

    fn matches_in<'b>(&self, other: &'b Side, row: usize) -> &'b [usize] {
        self.keys[row].and_then(|key| other.rows_of.get(&key)).map_or(&[], Vec::as_slice)
    }

    fn unmatched_in(&self, other: &Side) -> Table {
        self.table.pick(
            (0..self.table.len())
                .filter(|&row| self.table.statuses()[row].is_usable() && self.matches_in(other, row).is_empty()),
        )
    }

    fn note_on_repeats(&self, side: &str, meaning: &str) -> Option<String> {
        let repeated = || self.rows_of.values().filter(|rows| rows.len() > 1);
        let example = self
            .columns
            .iter()
            .map(|column| column.cell(repeated().map(|rows| rows[0]).min()?).text().into())
            .collect::<Option<Vec<&str>>>()?;
        Some(format!(
            "The {side} table repeats {}, such as \"{}\", {meaning}.",
            counted(repeated().count(), "key"),
            example.join(", ")
        ))
    }
}

impl Join {
    /// The outputs, and what to point out about them.
    fn join(&self, inputs: &Inputs, node: &NodeId) -> Result<(Outputs, Vec<String>), String> {
        let (left, right) = (inputs.main(), inputs.at(RIGHT).ok_or("Wire a table to its right input.".to_owned())?);
        let (left_keys, right_keys) =
            self.on.iter().map(|pair| pair.columns(&left, right)).collect::<Result<_, _>>()?;
        let (lefts, rights) =
            (Side::new(&left, left_keys, self.ignore_case), Side::new(right, right_keys, self.ignore_case));
        let notes: Vec<String> = [
            lefts.note_on_repeats("left", "which is usual in a lookup"),
            rights.note_on_repeats("right", "so a left row comes out once for each match"),
        ]
        .into_iter()
        .flatten()
        .collect();
        if (0..left.len()).map(|row| lefts.matches_in(&rights, row).len()).sum::<usize>() > MAX_ROWS {
            return Err(format!(
                "The join would make more than the limit of {} rows. {}",
                thousands(MAX_ROWS),
                notes.join(" ")
            ));
        }

        let lacking = left.usable_coverage().or(right.usable_coverage());
        // Where every left row is kept, one that failed shows for itself.
        let joined = self.joined(&lefts, &rights).with_coverage(if self.keep_unmatched {
            left.coverage().or(right.usable_coverage())
        } else {
            lacking
        });
        let left_only = lefts.unmatched_in(&rights).with_coverage(lacking);
        let sides = [(MAIN, joined), (LEFT_ONLY, left_only)]
            .map(|(port, table)| (port, if self.keep_unmatched { table } else { table.turned(node.as_str(), port) }));
        let outputs = sides.into_iter().chain([(RIGHT_ONLY, rights.unmatched_in(&lefts).with_coverage(lacking))]);
        Ok((outputs.map(|(port, table)| (port.to_owned(), table)).collect(), notes))
    }

    fn joined(&self, lefts: &Side, rights: &Side) -> Table {
        let (left, right) = (lefts.table, rights.table);
        let (mut pairs, mut ids) = (Vec::new(), Vec::new());
        for (row, &id) in left.ids().iter().enumerate() {
            let matches = lefts.matches_in(rights, row);
            let partners =
                matches.iter().copied().map(Some).chain((matches.is_empty() && self.keep_unmatched).then_some(None));
            for partner in partners {
                pairs.push((row, partner));
                // A row with one match is still the same row, so a test or a merge can follow it.
                ids.push(partner.filter(|_| matches.len() > 1).map_or(id, |partner| id.derive(right.ids()[partner].0)));
            }
        }
        let status = |&(row, partner): &(usize, Option<usize>)| match partner.map(|partner| &right.statuses()[partner])
        {
            Some(waiting) if left.statuses()[row] == RowStatus::Ok => waiting.clone(),
            _ => left.statuses()[row].clone(),
        };
        let table = left
            .pick(pairs.iter().map(|(row, _)| *row))
            .with_ids(ids)
            .with_statuses(pairs.iter().map(status).collect::<Vec<_>>());
        let added =
            right.columns().iter().filter(|column| !rights.columns.iter().any(|key| key.name() == column.name()));
        added.fold(table, |table, column| {
            let Heading { name, origin, field } = column.heading().clone();
            let name =
                Heading::for_fields(table.names(), &origin, "", &[Field { name, kind: column.kind() }]).remove(0).name;
            let cells = column.gathered(pairs.iter().map(|(_, partner)| *partner), Cell::Null).renamed(Heading {
                name,
                origin,
                field,
            });
            table.with_columns(table.columns().iter().cloned().chain([cells]))
        })
    }
}
