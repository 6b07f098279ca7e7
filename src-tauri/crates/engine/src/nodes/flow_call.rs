use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::{Callee, Scope};
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::run::{Context, Halt};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct Call {
    /// The name of a workflow in the library, or the path of a .json workflow file.
    #[schemars(title = "Workflow", extend("x-widget" = "workflow"))]
    workflow: String,
    /// The id of its node whose rows these replace. If left empty, the first on the way to its output.
    #[schemars(title = "Rows go in at", extend("x-tab" = "settings", "x-half" = true))]
    input: Option<String>,
    /// The id of its node whose rows come back. If left empty, its last.
    #[schemars(title = "Rows come out of", extend("x-tab" = "settings", "x-half" = true))]
    output: Option<String>,
}

impl Kind for Call {
    const ABOUT: About = About {
        kind: "flow.call",
        title: "Run a workflow",
        description: "Runs another workflow on this table in place of its own input, under the same cap.",
        category: Category::Flow,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples: &[Example {
            title: "Where greet.json reads a file and asks a model for a greeting",
            config: r#"{ "workflow": "greet.json" }"#,
            input: "name\nAda\n",
            replies: &["Hello, Ada!"],
            port: MAIN,
            output: "name,result\nAda,\"Hello, Ada!\"\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.workflow.trim().is_empty() {
            return scope.refuse(Some("workflow"), "Choose the workflow to run.");
        }
        let [entry, exit] = [&self.input, &self.output].map(|id| id.as_deref().filter(|id| !id.is_empty()));
        Some(Arc::new(scope.callee("workflow", &self.workflow, entry, exit)?))
    }
}

#[async_trait]
impl Step for Callee {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        cx.call_workflow(&self, &inputs).await.map(main_output)
    }
}
