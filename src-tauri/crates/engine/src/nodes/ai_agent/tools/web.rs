use async_trait::async_trait;
use serde_json::Value;

use super::argument;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::schemas::{object, text};
use crate::background::blocking;
use crate::check::Scope;
use crate::share::Need;
use crate::web::{Client, Manners, Method, Reaches, Request};

pub fn read_page(scope: &mut Scope, hosts: &[String]) -> Option<Offer> {
    let client = Client::new(Reaches::only(hosts.to_vec()).check(scope, "", None, &[])?, Manners::default());
    let description = format!("Gives the text of a web page on one of these hosts: {}.", hosts.join(", "));
    Some(Offer::reading("read_page", description, object([("url", text("Its whole address."))]), ReadPage(client)))
}

struct ReadPage(Client);

#[async_trait]
impl Tool for ReadPage {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let url = argument(&arguments, "url").to_owned();
        let request = Request { method: Method::Get, url, headers: Vec::new(), body: None };
        self.0.admit(&request).map_err(Setback::Refused)?;
        let page =
            visit.cx.fetch(&self.0, &request, visit.errand()).await.map_err(|why| Setback::of(why, "read a page"))?;
        match page {
            _ if !page.is_success() => Err(page.complaint().into()),
            _ if page.body.contains('\0') => Err("It is a file, and not text.".to_owned().into()),
            _ if page.is_html() => Ok(Done::found(blocking(move || rowmill_document::html_to_text(&page.body)).await)),
            _ => Ok(Done::found(page.body)),
        }
    }
}

pub fn search_need() -> Need {
    Need::Search("any of the row".to_owned())
}

pub fn search_web(scope: &mut Scope) -> Option<Offer> {
    scope.require("", [search_need()])?;
    let arguments = object([("query", text("What to find out."))]);
    Some(Offer::reading(
        "search_web",
        "Searches the web, and gives what was found with its sources.",
        arguments,
        SearchWeb,
    ))
}

struct SearchWeb;

#[async_trait]
impl Tool for SearchWeb {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        visit.search_the_web(argument(&arguments, "query")).await
    }
}
