//! What two answers must share to agree: the choice that ends up in the row.

use serde_json::Value;

use crate::ai::question::Question;
use crate::ai::subject::Subject;
use crate::journal::Verdict;

/// An answer that a cheap stage is ready to give.
pub struct Bid {
    pub answer: String,
    pub class: Value,
    pub sureness: f64,
    /// The cheaper model's verdict, which leads to its attempts.
    pub source: Option<Verdict>,
}

impl Question {
    /// The choice that `answer` comes to, after any threshold. Null where it does not commit itself.
    pub(in crate::ai) fn class_of(&self, answer: &str, subject: &Subject, row: usize) -> Option<Value> {
        let pick = self.frame.pick.as_ref()?;
        let mut cells: Value = serde_json::from_str(&self.cells(answer, &subject.asked(row, "")).ok()?).ok()?;
        Some(in_order((pick.of_cell)(cells.get_mut(pick.field)?.take())))
    }

    /// None for an answer that the node would treat as unsure, which is no answer to save a call with.
    pub(in crate::ai) fn bid(&self, answer: String, sureness: f64, subject: &Subject, row: usize) -> Option<Bid> {
        let class = self.class_of(&answer, subject, row).filter(|class| !class.is_null())?;
        Some(Bid { answer, class, sureness, source: None })
    }
}

/// Several categories agree in whatever order they come.
pub fn in_order(mut class: Value) -> Value {
    class.as_array_mut().into_iter().for_each(|categories| categories.sort_by_key(Value::to_string));
    class
}
