use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexMap;
use rowmill_table::{RowStatus, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::background::blocking;
use crate::check::{LabelColumns, Scope};
use crate::kind::ports::{InputPort, VARIABLES};
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::run::{Context, Halt};
use crate::template::Template;
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct Variables {
    /// Each value is worked out once, and can use rows, numRows, ctx and outputs. Later nodes read it as variables.<name>.
    #[serde(default)]
    #[schemars(title = "Variables", with = "std::collections::BTreeMap<String, String>", extend("x-widget" = "templates"))]
    set: IndexMap<String, String>,
}

impl Kind for Variables {
    const ABOUT: About = About {
        kind: "flow.variables",
        title: "Set variables",
        description: "Names values for the nodes after it to use. The rows pass through unchanged.",
        category: Category::Flow,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example {
            title: "A tone, and a total",
            config: r#"{ "set": { "tone": "warm", "total": "{{ rows | map(attribute='amount') | sum }}" } }"#,
            input: "amount\n1.50\n2\n",
            replies: &[],
            port: MAIN,
            output: "amount\n1.50\n2\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.hide_labels();
        scope.offer_names(false);
        scope.summarise(self.set.keys().map(String::as_str).collect::<Vec<_>>().join(", "));
        scope.predict(&scope.input()?);
        scope.predict_port(
            VARIABLES,
            &Table::of_texts(scope.node().as_str(), self.set.keys().map(|name| (name.as_str(), None))),
        );
        if self.set.is_empty() || self.set.keys().any(|name| name.trim().is_empty()) {
            return scope.refuse(Some("set"), "Add a variable, and give each a name.");
        }
        let templates: Vec<_> =
            self.set.into_iter().map(|(name, value)| Some((name, scope.template("set", &value)?))).collect();
        Some(Arc::new(Assign {
            templates: templates.into_iter().collect::<Option<_>>()?,
            labels: scope.labels().clone(),
        }))
    }
}

struct Assign {
    templates: Vec<(String, Template)>,
    labels: LabelColumns,
}

impl Assign {
    fn values(&self, cx: &Context, inputs: &Inputs) -> Result<Table, Halt> {
        let bindings = cx.moment().bindings(inputs.main().filter_by_status(RowStatus::is_usable), inputs);
        let is_wanting = inputs.wanting_lookup().is_some();
        let value = |(name, template): &(String, Template)| match template.render(&bindings, None) {
            _ if bindings.has_guessed() || is_wanting => Ok(None),
            rendered => {
                rendered.map(Some).map_err(|error| Halt::Failed(format!("{name} cannot be worked out: {error}.")))
            }
        };
        let values = self.templates.iter().map(value).collect::<Result<Vec<_>, _>>()?;
        let row = Table::of_texts(
            cx.node().as_str(),
            self.templates.iter().zip(&values).map(|((name, _), value)| (name.as_str(), value.as_deref())),
        );
        Ok(if values.contains(&None) {
            row.with_statuses([if is_wanting { RowStatus::NotRun } else { RowStatus::Pending }])
        } else {
            row
        })
    }
}

#[async_trait]
impl Step for Assign {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let main = inputs.main();
        // A value made from only some of the rows makes all that uses it incomplete.
        let lacking =
            main.usable_coverage().filter(|_| self.templates.iter().any(|(_, template)| template.reads_all_rows()));
        let mut outputs = main_output(main.with_coverage(lacking.or(main.coverage())));
        outputs.insert(VARIABLES.to_owned(), blocking(move || self.values(&cx, &inputs.without(&self.labels))).await?);
        Ok(outputs)
    }
}
