//! Where a table's rows come from, so that branches can be brought together again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Column, Coverage, Heading, RowId, Table};

/// What the names of a calling workflow's nodes start with inside the workflow that it calls.
const CALLER: &str = "../";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Lineage {
    /// The node whose order the rows' ranks are in.
    pub source: String,
    /// The nodes that made the rows.
    makers: BTreeSet<String>,
    /// The forks that all the rows have passed, each with the side that they took.
    turns: BTreeMap<String, String>,
    /// For each fork, the rows that might have come this way, had they not failed or been left before it.
    held_back: BTreeMap<String, usize>,
    /// Set where these are the very rows that this fork held back.
    held_at: Option<String>,
}

impl Lineage {
    pub fn of(maker: &str) -> Lineage {
        Lineage { source: maker.to_owned(), makers: [maker.to_owned()].into(), ..Lineage::default() }
    }

    pub fn shares_a_maker_with(&self, other: &Lineage) -> bool {
        !self.makers.is_disjoint(&other.makers)
    }

    /// Whether no row can be in both.
    pub fn excludes(&self, other: &Lineage) -> bool {
        !self.shares_a_maker_with(other)
            || self.turns.iter().any(|(fork, side)| other.turns.get(fork).is_some_and(|taken| taken != side))
    }

    pub fn merged(origin: &str, branches: &[&Lineage], rejoined: &[&Lineage]) -> Lineage {
        let Some(first) = branches.first() else { return Lineage::of(origin) };
        let has_one_source = branches.iter().chain(rejoined).all(|other| other.source == first.source);
        let mut merged = Lineage {
            source: if has_one_source { first.source.clone() } else { origin.to_owned() },
            ..Lineage::clone(first)
        };
        for other in branches {
            merged.makers.extend(other.makers.iter().cloned());
            merged.held_back.extend(other.held_back.clone());
            merged.turns.retain(|fork, side| other.turns.get(fork) == Some(side));
        }
        merged.held_back.retain(|fork, _| !rejoined.iter().any(|held| held.held_at.as_ref() == Some(fork)));
        merged
    }

    fn rename(&mut self, renamed: impl Fn(&str) -> String) {
        self.source = renamed(&self.source);
        self.makers = self.makers.iter().map(|maker| renamed(maker)).collect();
        self.turns = self.turns.iter().map(|(fork, side)| (renamed(fork), side.clone())).collect();
        self.held_back = self.held_back.iter().map(|(fork, count)| (renamed(fork), *count)).collect();
    }
}

impl Table {
    /// Notes that these rows took one `side` of `fork`, and so are not among those that took another.
    pub fn turned(&self, fork: &str, side: &str) -> Table {
        self.with_lineage(|lineage| drop(lineage.turns.insert(fork.to_owned(), side.to_owned())))
    }

    /// Notes that `fork` held back `count` rows that might have come this way.
    pub fn holding_back(&self, fork: &str, count: usize) -> Table {
        self.with_lineage(|lineage| lineage.held_back.extend([(fork.to_owned(), count)]))
    }

    /// Notes that these are the rows that `fork` held back.
    pub fn held_at(&self, fork: &str) -> Table {
        self.with_lineage(|lineage| lineage.held_at = Some(fork.to_owned()))
    }

    pub fn held_back(&self) -> usize {
        self.lineage.held_back.values().sum()
    }

    /// What a result made from `used` of these rows covers, unless that is everything.
    pub fn coverage_using(&self, used: usize) -> Option<Coverage> {
        let total = self.len() + self.held_back();
        (used < total).then_some(Coverage { used, total }).or(self.coverage)
    }

    /// What a result made from all the usable rows covers, unless that is everything.
    pub fn usable_coverage(&self) -> Option<Coverage> {
        self.coverage_using(self.statuses.iter().filter(|status| status.is_usable()).count())
    }

    /// The same table as node `origin`'s own work on `before`. The nodes that really did that work are
    /// in another workflow, and their names mean nothing here.
    pub fn attributed_to(&self, origin: &str, before: &Table) -> Table {
        let old: HashSet<&Heading> = before.columns.iter().map(Column::heading).collect();
        let claim = |column: &Column| match old.contains(column.heading()) {
            true => column.clone(),
            false => column.renamed(Heading {
                origin: origin.to_owned(),
                field: column.name().to_owned(),
                name: column.name().to_owned(),
            }),
        };
        let mut table = self.with_columns(self.columns.iter().map(claim));
        if self.ids != before.ids {
            let (known, salt): (HashSet<&RowId>, _) = (before.ids.iter().collect(), RowId::salt(origin));
            table.ids = self.ids.iter().map(|id| if known.contains(id) { *id } else { id.derive(salt) }).collect();
        }
        table.with_lineage(|lineage| {
            lineage.rename(|name| name.strip_prefix(CALLER).map_or_else(|| format!("{origin}/{name}"), str::to_owned));
        })
    }

    /// The same table for a called workflow, whose nodes may have the same names as the caller's.
    pub fn handed_over(&self) -> Table {
        self.with_lineage(|lineage| lineage.rename(|name| format!("{CALLER}{name}")))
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
