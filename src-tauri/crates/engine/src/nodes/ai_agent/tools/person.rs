use async_trait::async_trait;
use jiff::SignedDuration;
use rowmill_table::counted;
use serde_json::Value;

use super::argument;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::schemas::{list, object, text};
use crate::inbox::{Heard, Query};
use crate::workflow::texts_in;

const MAX_CHOICES: usize = 9;

pub fn ask_person(hours: u32) -> Offer {
    let mut choices = list(text("An answer that they can pick."));
    choices["maxItems"] = MAX_CHOICES.into();
    let mut arguments = object([("question", text("They see the row, and nothing else that you have seen."))]);
    arguments["properties"]["choices"] = choices;
    arguments["properties"]["question"]["minLength"] = 1.into();
    let description = "Asks the person who runs this workflow, and waits for their answer. Use it only where you cannot go on without.";
    Offer::acting("ask_person", description, arguments, AskPerson { hours })
}

struct AskPerson {
    hours: u32,
}

#[async_trait]
impl Tool for AskPerson {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let question = argument(&arguments, "question");
        let query = Query {
            step: visit.number,
            text: question.to_owned(),
            choices: texts_in(arguments.get("choices")).map(str::to_owned).collect(),
            patience: SignedDuration::from_hours(self.hours.into()),
        };
        // A question about the whole table shows no one row.
        let rows = Some(visit.rows()).filter(|rows| rows.len() == 1);
        let shown = rows.unwrap_or_else(|| rowmill_table::Table::of_rows("", [visit.row]));
        match visit.cx.ask_person(&shown, 0, query).await? {
            Heard::Answered(answer) => Ok(Done::found(answer)),
            Heard::Waiting => Err(Setback::WithAPerson),
            Heard::Expired => Err(Setback::Expired(format!(
                "Nobody answered its question within {}.",
                counted(self.hours as usize, "hour")
            ))),
            Heard::Unasked => Ok(Done {
                action: Some(format!("ask a person \"{question}\"")),
                ..Done::found("This is a test, so nobody was asked. Go on by your own judgement.")
            }),
        }
    }
}
