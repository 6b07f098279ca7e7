//! A comparison's results, read from the tables that its variants gave.

use std::collections::HashMap;

use rowmill_llm::Usd;
use rowmill_table::{RowId, Table};

use super::examples::Examples;
use super::marking::{Marker, fold};
use super::notes::notes;
use super::{
    ComparedAnswer, ComparedRow, Comparison, Difference, Draw, Entrant, Lineup, Outcome, Score, SharedResult,
    VariantResult,
};
use crate::ai::{Bill, Estimate, Scrutiny};
use crate::check::{Checked, row_to_pin};
use crate::kind::{Inputs, Moment};
use crate::run::Board;
use crate::workflow::{CURRENT, MAIN, NodeId, Rule, SharedRow, SharedScore, differing};
use crate::{Error, Result, nodes};

/// Labels with no list of choices are taken for classes up to this many.
const MOST_OPEN_CLASSES: usize = 20;

/// A lineup, and the tables that a preview of it left on `board`.
pub struct Reading<'a> {
    pub lineup: &'a Lineup,
    pub checked: &'a Checked,
    pub draw: &'a Draw,
    pub board: &'a Board,
    pub moment: &'a Moment<'a>,
}

impl<'a> Reading<'a> {
    pub fn comparison(&self, quote: Estimate) -> Result<Comparison> {
        let (Lineup { entrants, setup, original, .. }, Draw { field, .. }) = (self.lineup, self.draw);
        let scrutinies = entrants.iter().map(|it| self.scrutiny(&it.node)).collect::<Result<Vec<_>>>()?;
        let (input, rule) = (self.input()?, setup.rule.clone().unwrap_or_default());
        let mut rows = self.rows(&input, &rule, &Vec::from_iter(scrutinies.iter().flatten().map(Examples::of)));
        let (markers, fault) = markers(&rule, &rows);
        for (entrant, scrutiny) in entrants.iter().zip(&scrutinies) {
            self.add_answers(entrant, scrutiny.as_ref(), &markers, &mut rows)?;
        }
        rows.iter_mut().for_each(mark_differences);

        let marks: Vec<Vec<_>> =
            (0..entrants.len()).map(|at| rows.iter().map(|row| row.answers[at].right).collect()).collect();
        let shared = setup.shared_in_use();
        let shared_marks: Vec<_> = rows.iter().map(|row| Some(shared?.rows.get(row.index)?.right)).collect();
        let scored = marks.iter().filter(|marks| marks.iter().any(Option::is_some)).count();
        let mut variants = Vec::new();
        for (at, (entrant, scrutiny)) in entrants.iter().zip(&scrutinies).enumerate() {
            variants.push(VariantResult {
                score: Score::of(&marks[at]).map(|score| self.with_classes(score, &rule, &rows, at)),
                against_current: Difference::between(&marks[at], &marks[0], CURRENT, scored.saturating_sub(1))
                    .filter(|_| at > 0),
                against_shared: Difference::between(&marks[at], &shared_marks, "the shared score", scored),
                ..self.tally(entrant, scrutiny.as_ref(), &rows, at)?
            });
        }
        Ok(Comparison {
            node: original.id.clone(),
            field: field.name.clone(),
            fields: self.draw.fields.clone(),
            columns: self.draw.columns.clone(),
            among: self.draw.among,
            shared: shared
                .and_then(|it| Some(SharedResult { model: it.model.clone(), score: Score::of(&shared_marks)? })),
            problems: self
                .draw
                .problem
                .iter()
                .cloned()
                .chain(fault)
                .chain(self.lineup.judge_problem(self.checked))
                .collect(),
            can_be_scored: markers.iter().any(Option::is_some),
            notes: notes(field, &rule, &rows, &variants),
            quote,
            variants,
            rows,
        })
    }

    /// The node's own score in `comparison`, with the rows that it was measured on.
    pub fn to_share(&self, comparison: &Comparison) -> Result<Option<SharedScore>> {
        let input = self.input()?;
        let read = input.with_columns(self.draw.columns.iter().filter_map(|name| input.column(name)).cloned());
        let shared = |row: &ComparedRow| {
            Some(SharedRow {
                cells: row_to_pin(&read, row.index),
                label: row.label.clone(),
                right: row.answers[0].right?,
            })
        };
        let rows: Vec<_> = comparison.rows.iter().filter_map(shared).collect();
        Ok(comparison.variants[0].model.clone().filter(|_| !rows.is_empty()).map(|model| SharedScore { model, rows }))
    }

    fn inputs(&self, node: &NodeId) -> Option<Inputs> {
        Inputs::gather(&self.checked.nodes[node].wires, |wire| self.board.table(&wire.from.node, &wire.from.port))
    }

    fn input(&self) -> Result<Table> {
        let inputs = self.inputs(&self.lineup.entrants[0].node);
        inputs.map(|inputs| inputs.main()).ok_or_else(|| Error::Failed("A node before it has failed.".to_owned()))
    }

    /// None for a node that cannot run.
    fn scrutiny(&self, node: &NodeId) -> Result<Option<Scrutiny<'a>>> {
        let step = self.checked.nodes[node].step.as_ref().and_then(|step| step.as_ai());
        let step = step.filter(|_| self.lineup.problems_of(node, self.checked, Some(self.draw)).is_empty());
        step.zip(self.inputs(node)).map(|(step, inputs)| step.scrutinise(inputs, self.moment)).transpose()
    }

    /// The sample, with no answers yet.
    fn rows(&self, input: &Table, rule: &Rule, examples: &[Examples]) -> Vec<ComparedRow> {
        let mut places: HashMap<RowId, Option<usize>> = self.draw.rows.iter().map(|row| (row.id, None)).collect();
        for (index, id) in input.ids().iter().enumerate() {
            places.entry(*id).and_modify(|place| *place = Some(index));
        }
        let columns: Vec<_> = self.draw.columns.iter().filter_map(|name| input.column(name)).collect();
        let spell = |label: &String| if *rule == Rule::Equals { self.draw.field.spell(label) } else { label.clone() };
        let rows = self.draw.rows.iter().filter_map(|drawn| {
            let index = places[&drawn.id]?;
            let cells: Vec<_> = columns.iter().map(|column| column.cell(index).flat_text().into_owned()).collect();
            // Ids, names and dates go with a text, and it is the text that an example quotes.
            let text = cells.iter().max_by_key(|cell| cell.len());
            let is_example = text.is_some_and(|text| examples.iter().any(|examples| examples.quote(text)));
            let (id, label, is_random) = (drawn.id, drawn.label.as_ref().map(spell), drawn.is_random);
            Some(ComparedRow { id, index, cells, label, is_random, is_example, answers: Vec::new() })
        });
        rows.collect()
    }

    /// What `node` made of the row at each position of its input.
    fn outcomes<'s>(&'s self, node: &'s NodeId, scrutiny: Option<&'s Scrutiny>) -> impl Fn(usize) -> Outcome + 's {
        let (table, field) = (self.board.table(node, MAIN), &self.draw.field);
        move |index| {
            let Some((table, scrutiny)) = table.as_ref().zip(scrutiny) else { return Outcome::NotRun };
            let text = table.field(node.as_str(), &field.name).and_then(|it| scrutiny.text_of(it.cell(index)));
            match (table.statuses()[index].failure(), text) {
                (Some(failure), _) if failure.node == node.as_str() => {
                    Outcome::Failed { reason: failure.reason.clone() }
                }
                (None, Some(text)) => Outcome::Answered { text: field.spell(&text) },
                _ => Outcome::NotRun,
            }
        }
    }

    fn add_answers(
        &self,
        entrant: &Entrant,
        scrutiny: Option<&Scrutiny>,
        markers: &[Option<Marker>],
        rows: &mut [ComparedRow],
    ) -> Result<()> {
        let text_in = |node: &NodeId, field, index| {
            let table = self.board.table(node, MAIN).filter(|table| table.statuses()[index].is_ok())?;
            Some(table.field(node.as_str(), field)?.cell(index).text().to_owned())
        };
        let before = entrant.earlier.iter().map(|node| self.scrutiny(node)).collect::<Result<Vec<_>>>()?;
        let before: Vec<_> =
            entrant.earlier.iter().zip(&before).map(|(id, it)| self.outcomes(id, it.as_ref())).collect();
        let outcomes = self.outcomes(&entrant.node, scrutiny);
        for (row, marker) in rows.iter_mut().zip(markers) {
            let (outcome, index) = (outcomes(row.index), row.index);
            let judged = |field| text_in(entrant.judge.as_ref()?, field, index);
            let right = marker.as_ref().and_then(|marker| match &outcome {
                Outcome::Answered { text } => marker.mark(text, judged("answer").map(|said| said == "true")),
                Outcome::Failed { .. } => Some(false),
                Outcome::NotRun => None,
            });
            let was = before.iter().find_map(|outcomes| outcomes(index).text().map(str::to_owned));
            row.answers.push(ComparedAnswer {
                was: was.filter(|was| outcome.text().is_some_and(|text| fold(text) != fold(was))),
                reasoning: text_in(&entrant.node, "reasoning", index).filter(|_| self.draw.field.name != "reasoning"),
                judgement: judged("reasoning"),
                differs: false,
                outcome,
                right,
            });
        }
        Ok(())
    }

    /// All but its scores.
    fn tally(
        &self,
        entrant: &Entrant,
        scrutiny: Option<&Scrutiny>,
        rows: &[ComparedRow],
        at: usize,
    ) -> Result<VariantResult> {
        let count = |keep: fn(&ComparedAnswer) -> bool| rows.iter().filter(|row| keep(&row.answers[at])).count();
        let run = rows.iter().filter(|row| !matches!(row.answers[at].outcome, Outcome::NotRun));
        let mut run: Vec<usize> = run.map(|row| row.index).collect();
        run.sort_unstable();
        let bills: Vec<Bill> = scrutiny.map(|it| it.bills(&run)).transpose()?.into_iter().flatten().flatten().collect();
        let cost: Option<Usd> = bills.iter().map(|bill| bill.cost).sum();
        let mut times: Vec<u64> = bills.iter().filter_map(|bill| bill.elapsed_ms).collect();
        times.sort_unstable();

        let (own, kind) = (&self.lineup.entrants[0].config, nodes::find(&self.lineup.original.kind));
        let settings = differing(own, &entrant.config).into_iter();
        let step = self.checked.nodes[&entrant.node].step.as_ref().and_then(|step| step.as_ai());
        let is_unjudged = |answer: &ComparedAnswer| answer.outcome.text().is_some() && answer.judgement.is_none();
        Ok(VariantResult {
            name: entrant.name.clone(),
            node: entrant.node.clone(),
            model: step.map(|step| step.model_id()),
            settings: settings.map(|(name, ..)| kind.map_or(name, |kind| kind.title_of(name)).to_owned()).collect(),
            problems: self.lineup.problems_of(&entrant.node, self.checked, Some(self.draw)),
            answered: count(|answer| answer.outcome.text().is_some()),
            failed: count(|answer| matches!(answer.outcome, Outcome::Failed { .. })),
            not_run: rows.len() - run.len(),
            not_judged: if entrant.judge.is_some() { count(is_unjudged) } else { 0 },
            differs: count(|answer| answer.differs),
            changed: count(|answer| answer.was.is_some()),
            per_thousand_usd: cost
                .and_then(|cost| cost.times(1000).picodollars().checked_div(bills.len() as i64))
                .map(Usd::from_picodollars),
            is_discounted: bills.iter().any(|bill| bill.is_discounted),
            median_ms: times.get(times.len() / 2).copied(),
            score: None,
            against_current: None,
            against_shared: None,
        })
    }

    fn with_classes(&self, score: Score, rule: &Rule, rows: &[ComparedRow], at: usize) -> Score {
        let field = &self.draw.field;
        let labels: HashMap<String, &str> =
            rows.iter().rev().filter_map(|row| row.label.as_deref()).map(|it| (fold(it), it)).collect();
        let are_few = labels.len() <= MOST_OPEN_CLASSES.min(score.of / 2);
        if *rule != Rule::Equals || !(are_few || !field.choices.is_empty() && !field.is_list) {
            return score;
        }
        // Spellings that count as one answer are one class.
        let class = |text| labels.get(&fold(text)).copied().unwrap_or(text);
        let scored = rows.iter().enumerate().filter(|(_, row)| row.answers[at].right.is_some());
        let pairs = scored.filter_map(|(position, row)| {
            Some((position, class(row.label.as_deref()?), row.answers[at].outcome.text().map(class)))
        });
        score.by_class(pairs, &field.choices)
    }
}

/// What marks each row, which is nothing for one that is not scored, and the first pattern that cannot be read.
fn markers(rule: &Rule, rows: &[ComparedRow]) -> (Vec<Option<Marker>>, Option<String>) {
    let (mut by_label, mut fault) = (HashMap::new(), None);
    let markers = rows.iter().map(|row| {
        let label = row.label.as_deref().filter(|_| rule.needs_labels());
        let make = || Marker::new(rule, label).map_err(|cause| _ = fault.get_or_insert(cause)).unwrap_or_default();
        by_label.entry(label).or_insert_with(make).clone().filter(|_| !row.is_example)
    });
    (markers.collect(), fault)
}

fn mark_differences(row: &mut ComparedRow) {
    let said = |answer: &ComparedAnswer| match answer.outcome {
        Outcome::NotRun => None,
        _ => Some(answer.outcome.text().map(fold)),
    };
    let first = row.answers.iter().find_map(said);
    row.answers.iter_mut().for_each(|answer| answer.differs = said(answer).is_some_and(|own| Some(own) != first));
}
