//! Bids from a cheaper model, which is as sure as it says that it is.

use std::sync::Arc;

use ahash::HashSet;
use serde_json::Value;

use super::Bid;
use super::hearing::Hearing;
use crate::ai::question::{Manner, Question, Respondent};
use crate::ai::schemas::{confidence, object};
use crate::ai::step::AiStep;
use crate::ai::subject::Subject;
use crate::ai::survey::Survey;
use crate::ai::{AnswerForm, Frame};
use crate::background::blocking;
use crate::journal::Verdict;
use crate::models::Model;
use crate::run::{Context, Halt};

const CONFIDENCE: &str = "confidence";

/// The same question for `model`, which must also say how sure it is where the node does not ask that.
pub fn question_for(model: &Model, strong: &Question, step: &AiStep, cx: &Context) -> Question {
    let frame = match (&strong.frame.pick, strong.frame.form.schema_by_field()["properties"].as_object()) {
        (Some(pick), Some(properties)) if !properties.contains_key(CONFIDENCE) => {
            let own = properties.iter().map(|(name, schema)| (name.as_str(), schema.clone()));
            let form = AnswerForm::built(object(own.chain([(CONFIDENCE, confidence())])), &[pick.field]);
            Arc::new(Frame::new(strong.frame.instructions.clone(), form))
        }
        _ => strong.frame.clone(),
    };
    let manner =
        Manner { respondent: Respondent::Models(vec![model.clone()]), thinking: false, ..strong.manner.clone() };
    Question::new(manner, frame, step.fields.clone(), cx.moment().now.timestamp())
}

/// What it takes to have `model` answer `rows`.
pub fn survey(step: &AiStep, cx: &Context, strong: &Survey, model: &Model, rows: &[usize]) -> Result<Survey, Halt> {
    let mut needless: HashSet<usize> = (0..strong.subject.rows.len()).collect();
    rows.iter().for_each(|row| _ = needless.remove(row));
    step.survey(cx, question_for(model, &strong.question, step, cx), strong.subject.clone(), &needless)
}

pub async fn bids(hearing: &Hearing<'_>, model: &Model) -> Result<Vec<(usize, Bid)>, Halt> {
    let rows = Arc::new(Vec::from_iter(hearing.cases.iter().map(|case| case.rows[0])));
    let (step, cx, strong) = (hearing.step.clone(), hearing.cx.clone(), hearing.survey.part(Vec::new()));
    let (model, wanted) = (model.clone(), rows.clone());
    let cheap = blocking(move || survey(&step, &cx, &strong, &model, &wanted)).await?;
    let question = cheap.question.clone();
    hearing.begin("Cheaper model");
    hearing.step.buy(hearing.cx, cheap).await?;

    let (step, cx, strong) = (hearing.step.clone(), hearing.cx.clone(), hearing.survey.part(Vec::new()));
    blocking(move || {
        let verdicts = step.answers(&cx, &question, &strong.subject, &rows)?;
        let bid = |(case, verdict): (usize, Option<Verdict>)| {
            Some((case, strong.question.stated_bid(verdict?, &strong.subject, rows[case])?))
        };
        Ok(verdicts.into_iter().enumerate().filter_map(bid).collect())
    })
    .await
}

impl Question {
    /// The bid in a cheaper model's verdict.
    pub(in crate::ai) fn stated_bid(&self, verdict: Verdict, subject: &Subject, row: usize) -> Option<Bid> {
        let answer = verdict.answer.clone().ok()?;
        let stated: Value = serde_json::from_str(&answer).ok()?;
        let bid = self.bid(answer, stated[CONFIDENCE].as_f64()?, subject, row)?;
        Some(Bid { source: Some(verdict), ..bid })
    }
}
