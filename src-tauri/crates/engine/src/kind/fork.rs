//! The step of a kind that picks each row's branch from the value of an expression.

use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::RowStatus;

use super::ports::Branch;
use super::{Inputs, Outputs, Step};
use crate::background::blocking;
use crate::run::{Context, Halt, Routes};
use crate::template::{Computed, RenderError, Template};

type Pick = Box<dyn Fn(&Computed) -> Result<usize, String> + Send + Sync>;

pub struct Fork {
    pub expression: Template,
    pub branches: Vec<Branch>,
    /// The position of the branch for a value, or why the row fails.
    pub pick: Pick,
}

impl Fork {
    fn route(&self, cx: &Context, inputs: &Inputs) -> Result<Outputs, Halt> {
        let table = inputs.main();
        let bindings = cx.moment().bindings(table.clone(), inputs);
        let (mut changes, mut routes) = (Vec::new(), Routes::new(&self.branches));
        let mut evaluator = self.expression.evaluator(&bindings);
        for (row, before) in table.statuses().iter().enumerate() {
            cx.control().check()?;
            let status = match before.is_usable().then(|| evaluator.evaluate(row)) {
                Some(Err(error @ RenderError::TooMuchWork)) => {
                    return Err(Halt::Failed(format!("It cannot be worked out: {error}.")));
                }
                Some(value) if !bindings.has_guessed() => match value
                    .map_err(|error| error.to_string())
                    .and_then(|value| (self.pick)(&value))
                {
                    Ok(branch) => {
                        routes.send(row, branch);
                        continue;
                    }
                    Err(cause) => RowStatus::failed(cx.node().as_str(), format!("It cannot be worked out: {cause}.")),
                },
                Some(_) if before.is_ok() => RowStatus::Pending,
                _ => before.clone(),
            };
            routes.hold(row, &status, cx);
            changes.push((row, status));
        }
        Ok(routes.outputs(&table.with_changed_statuses(changes), cx.node()))
    }
}

#[async_trait]
impl Step for Fork {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        blocking(move || self.route(&cx, &inputs)).await
    }

    fn is_pure(&self) -> bool {
        true
    }
}
