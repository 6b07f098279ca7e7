//! The step of a node that makes a request for each row, or one for the whole table.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use rowmill_table::{Cell, ColumnType, Field};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::paging::{self, Pages, Paging};
use super::{Client, Request, RequestTemplate, Response};
use crate::ai::Subject;
use crate::background::blocking;
use crate::kind::{Inputs, Outputs, Step, main_output};
use crate::run::{Context, Errand, Halt, Reach, Reuse, RowResults, Tally, Unanswered};
use crate::template::{RenderError, Template};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    #[default]
    #[schemars(title = "The body")]
    Body,
    #[schemars(title = "A page's readable text")]
    Text,
}

impl Keep {
    pub fn fields(self) -> [Field; 3] {
        let content = if self == Keep::Text { "text" } else { "body" };
        [("status", ColumnType::Number), ("finalUrl", ColumnType::Text), (content, ColumnType::Text)]
            .map(|(name, kind)| Field { name: name.to_owned(), kind })
    }
}

pub struct HttpStep {
    pub client: Client,
    pub request: RequestTemplate,
    pub per_row: bool,
    pub keep: Keep,
    /// The path of the part of a JSON body to keep, or nothing for all of it.
    pub pick: String,
    pub pages: Pages,
    pub keeps_errors: bool,
    pub reuse_for: Option<Duration>,
    pub once_per: Option<Template>,
    pub at_once: usize,
    pub prefix: String,
}

enum Content {
    Text(String),
    Json(Box<RawValue>),
}

impl HttpStep {
    fn plan(&self, subject: &Subject, row: usize) -> Result<(Request, Reuse), RenderError> {
        let (bindings, row) = (&subject.bindings, subject.template_row(row));
        let request = self.request.render(bindings, row)?;
        let reuse = match self.once_per.as_ref().map(|key| key.render(bindings, row)).transpose()? {
            Some(key) if key.trim().is_empty() => return Err(RenderError::Other("its key is empty".to_owned())),
            Some(key) => Reuse::Once(request.once_per(&key)),
            None => self.reuse_for.map_or(Reuse::Never, Reuse::For),
        };
        Ok((request, reuse))
    }

    async fn visit(&self, cx: &Context, subject: &Subject, row: usize) -> Result<(Response, Content), Unanswered> {
        cx.control().check()?;
        let (id, planned) = (subject.rows.ids()[row], self.plan(subject, row));
        let is_due = !self.per_row || cx.reach().covers(row, id);
        let (mut request, mut reuse) = match planned {
            Err(error @ RenderError::TooMuchWork) => return Err(Halt::Failed(unmade(&error)).into()),
            _ if subject.bindings.has_guessed() => return Err(Unanswered::Pending),
            Err(_) if !is_due => return Err(Unanswered::NotRun),
            planned => planned.map_err(|error| unmade(&error))?,
        };
        let (mut items, mut bytes) = (Vec::<Box<RawValue>>::new(), 0);
        for step in 0..self.pages.most {
            let response = cx.fetch(&self.client, &request, Errand { row: id, step, is_due, reuse }).await?;
            if !response.is_success() && (!self.keeps_errors || step > 0) {
                return Err(response.complaint().into());
            } else if self.pages.paging == Paging::None || !response.is_success() {
                return Ok(self.content(response).await?);
            }
            let page = paging::items(paging::pick(&response.body, &self.pick)?).ok_or_else(|| {
                "A page is not a list. Name the field that holds the list, under Part to keep.".to_owned()
            })?;
            items.extend(page.iter().map(|&item| item.to_owned()));
            bytes += response.body.len();
            let limit = self.client.manners.max_megabytes;
            if bytes > limit * 1_000_000 {
                return Err(format!("The pages together are larger than the limit of {limit} MB.").into());
            }
            let Some(next) = self.pages.next(&request, &response, page.len())? else {
                let list = serde_json::value::to_raw_value(&items).expect("a list of JSON values is JSON");
                return Ok((response, Content::Json(list)));
            };
            if let Reuse::Once(key) = &mut reuse {
                *key = next.once_per(&format!("{key:?}"));
            }
            request = next;
        }
        Err(format!("There are more pages than the limit of {}. Raise Most pages.", self.pages.most).into())
    }

    async fn content(&self, mut response: Response) -> Result<(Response, Content), String> {
        let body = std::mem::take(&mut response.body);
        let content = match paging::pick(&body, "") {
            _ if body.contains('\0') => return Err("The response is a file, and not text.".to_owned()),
            _ if !self.pick.is_empty() && response.is_success() => {
                Content::Json(paging::pick(&body, &self.pick)?.to_owned())
            }
            _ if self.keep == Keep::Text && response.is_html() => {
                Content::Text(blocking(move || rowmill_document::html_to_text(&body)).await)
            }
            Ok(json) if response.header("content-type").contains("json") => Content::Json(json.to_owned()),
            _ => Content::Text(body),
        };
        Ok((response, content))
    }

    async fn settle(&self, cx: &Context, subject: &Subject, results: &RowResults, row: usize) -> Result<Tally, Halt> {
        let (Response { status, url, .. }, content) = match self.visit(cx, subject, row).await {
            Ok(answer) => answer,
            Err(unanswered) => return unanswered.mark(results, row),
        };
        results.answer([row], |columns| {
            columns[0].push(Cell::Json(&status.to_string()));
            columns[1].push(Cell::Text(&url));
            match &content {
                Content::Text(text) => columns[2].push(Cell::Text(text)),
                Content::Json(json) => columns[2].push_json(json),
            }
        });
        Ok(Tally { done: 1, failed: 0 })
    }
}

fn unmade(error: &RenderError) -> String {
    format!("The request cannot be made: {error}.")
}

#[async_trait]
impl Step for HttpStep {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let whole = (!self.per_row).then_some((cx.node(), Reach::ALL));
        let subject = Subject::new(&inputs, whole, None, |table| cx.moment().bindings(table, &inputs));
        let results = Arc::new(RowResults::new(subject.rows.clone(), cx.node(), &self.prefix, &self.keep.fields()));
        let rows: Vec<usize> =
            (0..subject.rows.len()).filter(|&row| subject.rows.statuses()[row].is_usable()).collect();
        if cx.run_id().is_some() {
            cx.work_through(&results, &rows, 1, self.at_once, |row| self.settle(&cx, &subject, &results, row[0]))
                .await?;
        } else {
            for &row in &rows {
                self.settle(&cx, &subject, &results, row).await?;
            }
        }
        Ok(main_output(blocking(move || results.table()).await))
    }

    fn overreach(&self) -> Option<&'static str> {
        if self.request.method.changes_the_world() {
            return Some("Only a GET is sure to change nothing.");
        }
        let has_own_host =
            RequestTemplate::fixed_origin(self.request.url.source()).is_ok_and(|origin| origin.is_some());
        (!has_own_host).then_some("Write the host out in the address, so that no value can choose it.")
    }
}
