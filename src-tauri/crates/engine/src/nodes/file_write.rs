use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::Separator;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::files::{Destination, file_name};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::run::{Context, Halt};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct FileWrite {
    /// Its ending sets the format: .csv, .tsv or .json.
    #[schemars(title = "File", extend("x-widget" = "saveFile"))]
    path: String,
    /// For CSV; a comma if left unset. Excel expects semicolons where decimals have a comma.
    #[schemars(title = "Separator")]
    separator: Option<Separator>,
}

impl Kind for FileWrite {
    const ABOUT: About = About {
        kind: "file.write",
        title: "Save to a file",
        description: "Writes the rows to a CSV, TSV or JSON file. An incomplete table never replaces a complete one.",
        category: Category::Output,
        inputs: &[InputPort::ROWS],
        outputs: &[],
        built_in: false,
        examples: &[Example {
            title: "Text that looks like a formula stays text",
            config: r#"{ "path": "out.csv" }"#,
            input: "id,note\n00123,=1+1\n00124,-5\n",
            replies: &[],
            port: MAIN,
            output: "id,note\n00123,'=1+1\n00124,-5\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.path.trim().is_empty() {
            return scope.refuse(Some("path"), "Choose where to save the rows.");
        }
        scope.summarise(file_name(&self.path));
        let destination = scope.destination("path", &self.path)?;
        Some(Arc::new(Write { destination, separator: self.separator }))
    }
}

struct Write {
    destination: Destination,
    separator: Option<Separator>,
}

#[async_trait]
impl Step for Write {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        cx.write_table(&self.destination, inputs.main(), self.separator).await?;
        Ok(main_output(inputs.main()))
    }
}
