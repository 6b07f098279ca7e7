use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::{RowId, RowStatus};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::background::blocking;
use crate::check::Scope;
use crate::kind::plain::sound_rows;
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::run::{Context, Halt, Notice};
use crate::share::Need;
use crate::template::{Bindings, RenderError, Template};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Notify {
    /// What it says, such as {{ numRows }} tickets are urgent. Nothing is shown when no row comes in.
    #[schemars(title = "Message", extend("x-widget" = "template"))]
    message: String,
    /// The node's name if left empty.
    #[schemars(title = "Title", extend("x-widget" = "line"))]
    title: Option<String>,
    /// Lets the text name the row's cells. The first five rows get a notice each, and one more counts the rest.
    #[serde(default)]
    #[schemars(title = "One for each row")]
    per_row: bool,
}

impl Kind for Notify {
    const ABOUT: About = About {
        kind: "notify",
        title: "Show a notice",
        description: "Shows a desktop notice, and passes the rows on. For chat or mail, call the service with a web request.",
        category: Category::Output,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "It says \"2 tickets are urgent\", and the rows go on as they came",
            r#"{ "message": "{{ numRows }} tickets are urgent" }"#,
            "id\n7\n9\n",
            "id\n7\n9\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.offer_names(self.per_row);
        scope.summarise(if self.per_row { "On the desktop, for each row" } else { "On the desktop" });
        scope.require("message", [Need::Notices]);
        let message = scope.required_template("message", &self.message, "Write what the notice is to say.");
        let title = match self.title.filter(|title| !title.trim().is_empty()) {
            Some(title) => Some(scope.template("title", &title)?),
            None => None,
        };
        Some(Arc::new(NotifyStep {
            title,
            name: scope.title_of(scope.node()),
            message: message?,
            per_row: self.per_row,
        }))
    }

    fn needs(_: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        vec![("message", Need::Notices)]
    }
}

struct NotifyStep {
    title: Option<Template>,
    name: String,
    message: Template,
    per_row: bool,
}

fn unmade(error: &RenderError) -> String {
    format!("The notice cannot be made: {error}.")
}

impl NotifyStep {
    fn notice(&self, bindings: &Bindings, row: Option<usize>, id: RowId) -> Result<Notice, RenderError> {
        let title = self.title.as_ref().map_or_else(|| Ok(self.name.clone()), |title| title.render(bindings, row))?;
        Ok(Notice { row: id, title, body: self.message.render(bindings, row)? })
    }

    fn tell(&self, cx: &Context, inputs: &Inputs) -> Result<Outputs, Halt> {
        let (table, mut notices, mut failures) = (inputs.main(), Vec::new(), Vec::new());
        if self.per_row {
            let bindings = cx.moment().bindings(table.clone(), inputs);
            for row in (0..table.len()).filter(|&row| table.statuses()[row].is_ok()) {
                cx.control().check()?;
                match self.notice(&bindings, Some(row), table.ids()[row]) {
                    Ok(notice) => notices.push(notice),
                    Err(error @ RenderError::TooMuchWork) => return Err(unmade(&error).into()),
                    Err(error) => failures.push((row, RowStatus::failed(cx.node().as_str(), unmade(&error)))),
                }
            }
        } else if let rows = sound_rows(&table)
            && !rows.is_empty()
        {
            let lack = table.coverage_using(rows.len()).map(|coverage| format!("\nIncomplete: {coverage}."));
            let notice =
                self.notice(&cx.moment().bindings(rows, inputs), None, RowId(0)).map_err(|error| unmade(&error))?;
            notices.push(Notice { body: notice.body + &lack.unwrap_or_default(), ..notice });
        }
        cx.show_notices(notices)?;
        Ok(main_output(table.with_changed_statuses(failures)))
    }
}

#[async_trait]
impl Step for NotifyStep {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        // No row depends on a notice, so a preview or a quote has nothing to work out.
        if cx.run_id().is_none() {
            return Ok(main_output(inputs.main()));
        }
        blocking(move || self.tell(&cx, &inputs)).await
    }
}
