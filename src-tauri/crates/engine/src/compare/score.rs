//! From rows that are right or wrong to accuracy, classes and differences.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use ts_rs::TS;

use super::statistics::{RISK, interval, paired_p};

/// `low` and `high` bound the accuracy on all such rows, with 95% confidence.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Score {
    pub right: usize,
    pub of: usize,
    pub accuracy: f64,
    pub low: f64,
    pub high: f64,
    /// Empty unless the answers are classes.
    pub classes: Vec<ClassScore>,
    /// The cells of the confusion matrix that hold any row.
    pub confusion: Vec<Confusion>,
}

/// `precision` is null for a class that was never the answer, and `recall` for one that was never the label.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ClassScore {
    pub name: String,
    pub labelled: usize,
    pub answered: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

/// `answer` is null for rows that failed. `rows` are positions in the comparison's own.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Confusion {
    pub label: String,
    pub answer: Option<String>,
    pub rows: Vec<usize>,
}

/// How one set of answers fares against another, on the rows that both are scored on.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Difference {
    pub wins: usize,
    pub losses: usize,
    /// Multiplied by the number of variants that are tested, since one of many will look good by chance.
    pub p: f64,
    pub finding: Finding,
    pub words: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Finding {
    Better,
    Worse,
    Same,
    TooSmall,
}

impl Score {
    /// None where no row is marked.
    pub fn of(marks: &[Option<bool>]) -> Option<Score> {
        let (right, of) = (marks.iter().flatten().filter(|right| **right).count(), marks.iter().flatten().count());
        let (low, high) = interval(right, of);
        let accuracy = right as f64 / of as f64;
        (of > 0).then(|| Score { right, of, accuracy, low, high, classes: Vec::new(), confusion: Vec::new() })
    }

    /// Takes each scored row's position, label and answer. Those of `choices` that occur come first, in their order.
    pub fn by_class<'a>(
        self,
        rows: impl Iterator<Item = (usize, &'a str, Option<&'a str>)>,
        choices: &[String],
    ) -> Score {
        let mut cells = IndexMap::<_, Vec<usize>>::new();
        rows.for_each(|(row, label, answer)| cells.entry((label, answer)).or_default().push(row));
        let mut names: IndexSet<&str> =
            cells.keys().flat_map(|&(label, answer)| [Some(label), answer]).flatten().collect();
        names.sort_by_key(|name| {
            (choices.iter().position(|it| it == name).unwrap_or(usize::MAX), name.is_empty(), *name)
        });
        let class = |name: &str| {
            let count = |keep: &dyn Fn(&str, Option<&str>) -> bool| {
                cells.iter().filter(|((label, answer), _)| keep(label, *answer)).map(|(_, rows)| rows.len()).sum()
            };
            let (labelled, answered) = (count(&|label, _| label == name), count(&|_, answer| answer == Some(name)));
            let right = count(&|label, answer| label == name && answer == Some(name));
            let share = |of: usize| (of > 0).then(|| right as f64 / of as f64);
            ClassScore {
                name: name.to_owned(),
                labelled,
                answered,
                precision: share(answered),
                recall: share(labelled),
            }
        };
        let classes = names.into_iter().map(class).collect();
        let cell = |((label, answer), rows): ((&str, Option<&str>), _)| Confusion {
            label: label.to_owned(),
            answer: answer.map(str::to_owned),
            rows,
        };
        Score { classes, confusion: cells.into_iter().map(cell).collect(), ..self }
    }
}

impl Difference {
    /// None where no row is marked for both. `tests` is how many such differences are looked at together.
    pub fn between(own: &[Option<bool>], other: &[Option<bool>], other_name: &str, tests: usize) -> Option<Difference> {
        let pairs: Vec<_> = own.iter().zip(other).filter_map(|(own, other)| own.zip(*other)).collect();
        let [wins, losses] = [(true, false), (false, true)].map(|pair| pairs.iter().filter(|it| **it == pair).count());
        let p = (paired_p(wins, losses) * tests as f64).min(1.0);
        let finding = match wins.cmp(&losses) {
            _ if wins + losses == 0 => Finding::Same,
            _ if p >= RISK => Finding::TooSmall,
            std::cmp::Ordering::Greater => Finding::Better,
            _ => Finding::Worse,
        };
        let chance = if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") };
        let rows = format!("it gains {} and loses {losses}", rowmill_table::counted(wins, "row"));
        let words = match finding {
            Finding::Same => format!("Right and wrong on the same rows as {other_name}."),
            Finding::TooSmall => format!("The difference from {other_name} is too small to trust: {rows} ({chance})."),
            Finding::Better => format!("Better than {other_name}: {rows} ({chance})."),
            Finding::Worse => format!("Worse than {other_name}: {rows} ({chance})."),
        };
        (!pairs.is_empty()).then_some(Difference { wins, losses, p, finding, words })
    }
}
