//! The rows that variants are compared on, with their labels.

use std::collections::{BTreeSet, HashMap, HashSet};

use rowmill_table::{RowId, Table};

use crate::ai::{ScoredField, Scrutiny};
use crate::error::unknown;
use crate::workflow::{CompareSetup, Correction};
use crate::{Error, Result};

const DEFAULT_ROWS: usize = 50;

pub struct Draw {
    /// Those that were drawn at random, in the order of the draw, and then the others that a person has labelled.
    pub rows: Vec<DrawnRow>,
    /// How many rows there were to draw from.
    pub among: usize,
    /// The input columns that any variant reads.
    pub columns: Vec<String>,
    pub fields: Vec<String>,
    pub field: ScoredField,
    /// Why the label column is of no use.
    pub problem: Option<String>,
}

pub struct DrawnRow {
    pub id: RowId,
    pub label: Option<String>,
    pub is_random: bool,
}

impl Draw {
    /// `variants` are those that can run, and the first says what an answer is made of.
    pub fn new(setup: &CompareSetup, corrections: &[Correction], input: &Table, variants: &[Scrutiny]) -> Result<Draw> {
        let fields = variants[0].fields();
        // The node may have lost the field since it was chosen.
        let field = fields.iter().find(|field| setup.field.as_ref() == Some(&field.name)).or(fields.first());
        let field =
            field.cloned().ok_or_else(|| Error::Refused("Its answers have no column to compare.".to_owned()))?;
        let mut rows: Vec<usize> = (0..input.len()).filter(|&row| input.statuses()[row].is_usable()).collect();
        let (mut among, mut problem) = (rows.len(), None);

        let (labels, random) = match setup.shared_in_use() {
            Some(shared) => {
                let labels = shared.rows.iter().enumerate().filter_map(|(row, it)| Some((row, it.label.clone()?)));
                (labels.collect(), rows.len())
            }
            None => {
                let column = setup.label_column().and_then(|name| {
                    problem = input.column(name).is_none().then(|| unknown("label column", name, input.names()));
                    input.column(name)
                });
                let in_column = |row| field.label_in(column?, row);
                if rows.iter().any(|&row| in_column(row).is_some()) {
                    rows.retain(|&row| in_column(row).is_some());
                    among = rows.len();
                }
                draw(&mut rows, input, setup.rows.unwrap_or(DEFAULT_ROWS), setup.seed.unwrap_or(0));
                let mut labels: HashMap<_, _> = rows.iter().filter_map(|&row| Some((row, in_column(row)?))).collect();
                let (by_hand, drawn) =
                    (variants[0].labels(corrections, &field.name)?, HashSet::<_>::from_iter(rows.clone()));
                rows.extend(by_hand.keys().filter(|row| !drawn.contains(row)).collect::<BTreeSet<_>>());
                labels.extend(by_hand);
                (labels, drawn.len())
            }
        };

        let read: HashSet<String> = variants.iter().flat_map(|variant| columns_read(variant, &rows)).collect();
        let drawn = |(position, row): (usize, &usize)| DrawnRow {
            id: input.ids()[*row],
            label: labels.get(row).cloned(),
            is_random: position < random,
        };
        Ok(Draw {
            rows: rows.iter().enumerate().map(drawn).collect(),
            columns: input.names().filter(|name| read.contains(*name)).map(str::to_owned).collect(),
            fields: fields.into_iter().map(|field| field.name).collect(),
            among,
            field,
            problem,
        })
    }
}

/// Ids are hashes, so the lowest make a random sample. It is the same in a re-sorted file, and a larger one holds it.
fn draw(rows: &mut Vec<usize>, input: &Table, count: usize, seed: u32) {
    let rank = |row: &usize| input.ids()[*row].derive(seed.into()).0;
    if count < rows.len() {
        rows.select_nth_unstable_by_key(count, rank);
        rows.truncate(count);
    }
    rows.sort_unstable_by_key(rank);
}

/// A condition in a prompt can have it read other columns for other rows.
fn columns_read(variant: &Scrutiny, rows: &[usize]) -> Vec<String> {
    rows.iter().take(DEFAULT_ROWS).flat_map(|&row| variant.columns_read(row)).collect()
}
