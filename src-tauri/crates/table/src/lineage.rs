//! Where a table's rows come from, so that branches can be brought together again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Coverage, Table};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Lineage {
    /// The node that made the rows.
    pub source: String,
    /// The forks that all the rows have passed, each with the side that they took.
    pub turns: Vec<(String, String)>,
    /// Rows that might have come this way, had they not failed or been left before a fork.
    pub held_back: usize,
}

impl Lineage {
    /// Whether no row can be in both.
    pub fn excludes(&self, other: &Lineage) -> bool {
        let parts_ways =
            |(fork, side): &(String, String)| other.turns.iter().any(|(at, taken)| at == fork && taken != side);
        self.source != other.source || self.turns.iter().any(parts_ways)
    }
}

impl Table {
    /// Notes that these rows took one `side` of `fork`, and so are not among those that took another.
    pub fn turned(&self, fork: &str, side: &str) -> Table {
        self.with_lineage(|lineage| lineage.turns.push((fork.to_owned(), side.to_owned())))
    }

    /// Notes that `count` more rows were held back before this branch.
    pub fn holding_back(&self, count: usize) -> Table {
        self.with_lineage(|lineage| lineage.held_back += count)
    }

    pub fn held_back(&self) -> usize {
        self.lineage.held_back
    }

    /// What a result made from `used` of these rows covers, unless that is everything.
    pub fn coverage_using(&self, used: usize) -> Option<Coverage> {
        let total = self.len() + self.held_back();
        (used < total).then_some(Coverage { used, total }).or(self.coverage)
    }

    /// The row's position in the table that its source made.
    pub(crate) fn rank(&self, row: usize) -> u32 {
        self.ranks.as_ref().map_or(row as u32, |ranks| ranks[row])
    }

    fn with_lineage(&self, change: impl FnOnce(&mut Lineage)) -> Table {
        let mut table = self.clone();
        change(Arc::make_mut(&mut table.lineage));
        table
    }
}
