//! Which stage answered each row, and how well the cheap one agreed in each class.

use indexmap::IndexMap;
use rowmill_table::{Cell, ColumnType, Field, Heading, Table, counted, thousands};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::class::in_order;
use super::docket::Ruled;
use super::{Cascade, Stage};
use crate::ai::by_hand::{HandForm, choices_of, to_text};
use crate::ai::step::AiStep;
use crate::ai::survey::Survey;
use crate::run::{Context, Halt};
use crate::workflow::NodeId;

const ANSWERED_BY: &str = "answeredBy";
const NOT_TRUTH: &str = "Agreement is not truth: where the strong model is wrong, so is an answer that agrees with it.";

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CascadeReport {
    pub summary: String,
    /// The rows that each stage answered.
    pub cheap: usize,
    pub strong: usize,
    /// The least agreement first. Empty where the cheap stage answered nothing.
    pub classes: Vec<ClassAgreement>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClassAgreement {
    pub name: String,
    /// The rows to which each stage gave this class.
    pub cheap: usize,
    pub strong: usize,
    /// Of the sample that the cheap stage was sure enough of, the rows that the strong model put in this class.
    pub checked: usize,
    /// Those of them that the cheap stage did too.
    pub agreed: usize,
    /// An estimate of the share of this class's rows that the table has in it. Null where none was checked.
    pub agreement: Option<f64>,
    /// Whether that estimate falls short of the target, which holds only for the table as a whole.
    pub is_weak: bool,
}

/// `answered`, with a column that names the stage of each row.
pub fn with_stages<'a>(
    answered: &Table,
    node: &NodeId,
    prefix: &str,
    stages: impl IntoIterator<Item = Cell<'a>>,
) -> Table {
    let field = Field { name: ANSWERED_BY.to_owned(), kind: ColumnType::Text };
    let heading = Heading::for_fields(answered.names(), node.as_str(), prefix, &[field]).remove(0);
    answered.with_column(heading, ColumnType::Text, stages.into_iter().collect())
}

impl AiStep {
    /// The survey's table, which says which stage gave each row. A real run's report is told how the cascade went.
    pub(in crate::ai) fn account_for_cascade(
        &self,
        cx: &Context,
        survey: &Survey,
        hindrance: Option<String>,
    ) -> Result<Table, Halt> {
        let answered = survey.results.table();
        let Some(cascade) = &self.cascade else { return Ok(answered) };
        let cheap = if matches!(cascade.stage, Stage::Model(_)) { "cheaper model" } else { "classifier" };
        // A row with no text is answered by no one.
        let mut stages = vec![Cell::Null; answered.len()];
        for entry in &survey.docket.entries {
            stages[entry.row] = Cell::Text(if entry.is_cheap() { cheap } else { "strong model" });
        }
        survey.placed.wholly_fixed().into_iter().for_each(|row| stages[row] = Cell::Text("person"));
        if self.cascade_in(cx).is_some() && cx.run_id().is_some() {
            cx.report_cascade(self.cascade_report(cascade, survey, &answered, hindrance)?);
        }
        let first = answered.field(self.node.as_str(), &self.fields[0].name).expect("the node has added its columns");
        let stage = |(row, stage)| if first.cell(row) == Cell::Missing { Cell::Missing } else { stage };
        Ok(with_stages(&answered, &self.node, &self.prefix, stages.into_iter().enumerate().map(stage)))
    }

    fn cascade_report(
        &self,
        cascade: &Cascade,
        survey: &Survey,
        answered: &Table,
        hindrance: Option<String>,
    ) -> Result<CascadeReport, String> {
        let form = HandForm::of(&survey.question.frame)?;
        let (field, schema) = form.fields().next().expect("a cascade is only for kinds that make one choice");
        let column = answered.field(self.node.as_str(), field).expect("the node has added its columns");
        // A class that no row got is listed too, since that may be just how a rare one vanishes.
        let listed = choices_of(schema).into_iter().filter(|_| schema["type"] == "string");
        let mut classes: IndexMap<String, ClassAgreement> = listed.map(|name| (name, Default::default())).collect();
        for entry in &survey.docket.entries {
            if let Some(class) = form.value_of(column.cell(entry.row)) {
                let class = classes.entry(name_of(&in_order(class))).or_default();
                *(if entry.is_cheap() { &mut class.cheap } else { &mut class.strong }) += 1;
            }
            if let Some(Ruled::Checked { agrees, class: Some(class) }) = &entry.ruled {
                let class = classes.entry(name_of(class)).or_default();
                class.checked += 1;
                class.agreed += usize::from(*agrees);
            }
        }
        let total = |of: fn(&ClassAgreement) -> usize| classes.values().map(of).sum::<usize>();
        let (cheap, strong) = (total(|class| class.cheap), total(|class| class.strong));
        let (checked, agreed) = (total(|class| class.checked), total(|class| class.agreed));
        let was_audited = survey.docket.entries.iter().any(|entry| entry.ruled.is_some());
        let stage = match &cascade.stage {
            Stage::Classifier(_) => "the classifier",
            Stage::Model(model) => &model.id,
        };
        if cheap == 0 {
            let reason = hindrance.unwrap_or(match was_audited {
                true => format!("{stage} did not agree often enough"),
                false => "no row was left to answer".to_owned(),
            });
            let summary = format!("The cascade saved nothing, because {reason}. Every row went to the strong model.");
            return Ok(CascadeReport { summary, cheap, strong, classes: Vec::new() });
        }

        let estimate = |(name, class): (String, ClassAgreement)| {
            // Each checked row speaks for so many that the cheap stage answered.
            let like = |rows: usize| rows as f64 * cheap as f64 / checked as f64;
            let missed = like(class.checked - class.agreed) / (class.strong as f64 + like(class.checked));
            let agreement = (class.checked > 0).then_some(1.0 - missed);
            let is_weak = agreement.is_some_and(|agreement| agreement < cascade.target.agreement);
            ClassAgreement { name, agreement, is_weak, ..class }
        };
        let mut classes = Vec::from_iter(classes.into_iter().map(estimate));
        // Knowing nothing of a class is worse than its meeting the target, and better than its falling short.
        let rank = |class: &ClassAgreement| class.agreement.unwrap_or(cascade.target.agreement);
        classes.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let [agreement, confidence] = [cascade.target.agreement, cascade.target.confidence].map(percent);
        let scope =
            if survey.docket.has_earlier_rulings { "the rows of each run that certified it" } else { "all rows" };
        let mut summary = format!(
            "Cascade: {stage} answered {} of {} ({}%). With {confidence} confidence, at least {agreement} of {scope} agree \
             with the strong model. Of {} like those that it answered, {} agreed. {NOT_TRUTH}",
            thousands(cheap),
            counted(cheap + strong, "row"),
            cheap * 100 / (cheap + strong),
            counted(checked, "checked row"),
            thousands(agreed),
        );
        summary.extend(hindrance.map(|reason| format!(" It left the new rows to the strong model, because {reason}.")));
        Ok(CascadeReport { summary, cheap, strong, classes })
    }
}

fn name_of(class: &Value) -> String {
    match class {
        Value::Null => "(unsure)".to_owned(),
        Value::Bool(is_yes) => if *is_yes { "yes" } else { "no" }.to_owned(),
        Value::Array(items) if items.is_empty() => "(none)".to_owned(),
        _ => to_text(class).replace('\n', ", "),
    }
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 1e5).round() / 1e3)
}
