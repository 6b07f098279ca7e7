use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::ports::{Branch, ERROR, InputPort};
use crate::kind::{About, Category, Example, Fork, Kind, Step};

#[derive(Deserialize, JsonSchema)]
pub struct If {
    /// A formula that is true or false, such as row.status == "paid" and row.total > 100, or row.note is empty.
    #[schemars(title = "Condition", extend("x-widget" = "condition"))]
    condition: String,
}

impl Kind for If {
    const ABOUT: About = About {
        kind: "flow.if",
        title: "If",
        description: "Sends each row one of two ways, by a test of its cells, as a filter does. No model is asked.",
        category: Category::Flow,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &["true", "false", ERROR],
        built_in: false,
        examples: &[Example {
            title: "Large paid orders. A comparison with an empty cell is not true",
            config: r#"{ "condition": "row.status == 'paid' and row.total > 100" }"#,
            input: "status,total\npaid,250.00\npaid,5\nopen,900\npaid,\n",
            replies: &[],
            port: "true",
            output: "status,total\npaid,250.00\n",
        }],
    };
    const CAN_ONLY_READ: bool = true;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let branches = vec![Branch::new("true"), Branch::new("false")];
        scope.offer_names(true);
        scope.predict_branches(scope.input().as_ref(), &branches);
        if self.condition.trim().is_empty() {
            return scope.refuse(Some("condition"), "Say which rows take the true branch.");
        }
        scope.summarise(self.condition.replace("row.", ""));
        let expression = scope.formula("condition", &self.condition)?;
        Some(Arc::new(Fork { expression, branches, pick: Box::new(|value| Ok(usize::from(!value.is_true()?))) }))
    }
}
