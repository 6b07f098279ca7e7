use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::Table;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::background::blocking;
use crate::check::Scope;
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::run::{Context, Halt};
use crate::workflow::{MAIN, NodeId};

#[derive(Deserialize, JsonSchema)]
pub struct Merge {}

impl Kind for Merge {
    const ABOUT: About = About {
        kind: "flow.merge",
        title: "Merge",
        description: "Brings branches together in the original row order, with the rows that they held back. A row that \
                      took two branches becomes one, with the columns of both.",
        category: Category::Flow,
        inputs: &[InputPort { name: MAIN, description: "The branches to bring together", required: true, many: true }],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example {
            title: "Identical rows stay apart",
            config: "{}",
            input: "name\nAda\nAda\n",
            replies: &[],
            port: MAIN,
            output: "name\nAda\nAda\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let inputs = scope.inputs()?;
        scope.summarise(format!("Merge {}", inputs.all_main().count()));
        scope.predict(&merge(scope.node(), &inputs));
        Some(Arc::new(self))
    }
}

fn merge(node: &NodeId, inputs: &Inputs) -> Table {
    let (branches, held): (Vec<_>, Vec<_>) = (inputs.all_main().cloned().collect(), inputs.held().cloned().collect());
    Table::merge(node.as_str(), &branches, &held)
}

#[async_trait]
impl Step for Merge {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        Ok(main_output(blocking(move || merge(cx.node(), &inputs)).await))
    }
}
