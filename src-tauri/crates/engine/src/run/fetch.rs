//! A node's way to the web. It applies test mode and the journal to each request.

use std::time::Duration;

use super::effect::Outcome;
use super::{Context, Errand, Halt, Reuse, Unanswered};
use crate::journal::Standing;
use crate::web::{Client, Fault, Request, Response};

/// How often a site that says that it is busy is asked again.
const BUSY_RETRIES: u32 = 3;
const MAX_WAIT: Duration = Duration::from_secs(300);

impl Outcome for Response {
    fn doubt(&self) -> String {
        self.complaint()
    }
}

impl Context {
    /// The response to `request`, from the journal where that may answer, and else from the site.
    pub async fn fetch(&self, client: &Client, request: &Request, errand: Errand) -> Result<Response, Unanswered> {
        let (content, changes) = (request.content(), request.method.changes_the_world());
        let deed = self.deed(errand, content, changes)?;
        client.admit(request).map_err(|reason| if errand.is_due { reason.into() } else { Unanswered::NotRun })?;
        // Rows that may share one call go in turn, so that the second finds what the first got.
        let _turn = match errand.reuse {
            Reuse::For(_) | Reuse::Once(_) if self.doer(&deed).is_ok() => {
                Some(self.take_turn(blake3::hash(&deed.once().unwrap_or(content).0).into()).await?)
            }
            _ => None,
        };
        if let Some(effect) = self.recall(&deed).await? {
            return effect.replay();
        }
        let run = self.doer(&deed)?;
        if changes && !self.run.course.has_effects() {
            self.note_if_room(format!("Would send {}", request.describe()));
            return Err(Unanswered::NotRun);
        }
        let mut retries = 0;
        loop {
            let sender = self.control().unless_halted(client.open()).await?.map_err(Halt::Paused)?;
            self.control().unless_halted(client.take_turn()).await?;
            let send = async {
                let outcome = sender.send(request).await;
                (standing_of(&outcome, changes), outcome.map_err(|fault| fault.reason))
            };
            let response: Response = self.perform(run, &deed, send).await?.replay()?;
            let wait = Duration::from_secs(response.header("retry-after").parse().unwrap_or(1 << retries));
            if !response.is_busy() || retries == BUSY_RETRIES || wait > MAX_WAIT {
                return Ok(response);
            }
            client.hold_back(wait);
            retries += 1;
        }
    }
}

fn standing_of(outcome: &Result<Response, Fault>, changes: bool) -> Standing {
    match outcome {
        Ok(response) if response.is_success() => Standing::Done,
        Ok(response) if changes && !response.is_refusal() => Standing::Unknown,
        Err(Fault { may_have_arrived: true, .. }) if changes => Standing::Unknown,
        _ => Standing::Void,
    }
}
