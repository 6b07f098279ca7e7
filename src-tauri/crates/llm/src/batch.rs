//! The providers' batch services, which answer many calls within a day at half price.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use reqwest::RequestBuilder;
use reqwest::header::CONTENT_TYPE;
use reqwest::multipart::{Form, Part};

use crate::wire::Call;
use crate::wire::batch::{self, BatchWire, Listed, Outcome};
use crate::{Client, Fault, FaultKind, Reply, Request, http};

/// Generous, since Gemini sends an ended batch's results along with its state.
const STATUS_TIMEOUT: Duration = Duration::from_secs(300);
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(3600);
const MAX_RESULT_BYTES: usize = 2_000_000_000;
/// Kept free for what surrounds the calls.
const ENVELOPE_BYTES: usize = 10_000;
/// How far this computer's clock may be ahead of the provider's.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(48);

/// One provider's batch service.
pub struct Batches<'a> {
    client: &'a Client,
    wire: &'static dyn BatchWire,
}

/// Calls that are being gathered into a batch.
pub struct Draft {
    /// Sets the batch apart from all others, before the provider has given it an id.
    label: String,
    model: String,
    items: Vec<String>,
    bytes: usize,
}

#[derive(Debug, Clone)]
pub struct BatchState {
    /// None while the provider is at work on it.
    pub closing: Option<Closing>,
    /// The paths at which its results are.
    pub(crate) results: Vec<String>,
}

/// How a batch ended. Any of these may have results.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Closing {
    Completed,
    Expired,
    Cancelled,
    /// It is more than the account may have waiting at once. A smaller one may do.
    Overfull(String),
    Failed(String),
}

/// What came of looking for a batch whose id never arrived.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sighting {
    Found(String),
    /// One that is still under way may be it.
    Undecided,
    Absent,
}

impl Client {
    /// None where the provider has no batch service.
    pub fn batches(&self) -> Option<Batches<'_>> {
        batch::of(self.endpoint.kind()).map(|wire| Batches { client: self, wire })
    }
}

impl Draft {
    /// `label` is up to 50 of `A-Za-z0-9_-`.
    pub fn new(label: &str, model: &str) -> Draft {
        Draft { label: label.to_owned(), model: model.to_owned(), items: Vec::new(), bytes: 0 }
    }

    /// Keeps only the first calls.
    pub fn truncate(&mut self, calls: usize) {
        self.items.truncate(calls);
    }
}

/// The place in its batch of the call with this id, if it is of the batch with this label.
fn position(label: &str, id: &str) -> Option<usize> {
    id.strip_prefix(label)?.strip_prefix('-')?.parse().ok()
}

impl Batches<'_> {
    /// Adds `request` as the draft's next call, and says whether the provider's limits left room for it.
    pub fn add(&self, draft: &mut Draft, request: &Request) -> Result<bool, Fault> {
        let Client { endpoint, concessions, wire, .. } = self.client;
        let body = wire.encode(&Call::new(request, endpoint.kind(), concessions.recall(request))?)?;
        let body = serde_json::from_slice(&body).expect("an adapter writes JSON");
        let item = self.wire.item(&format!("{}-{}", draft.label, draft.items.len()), body).to_string();
        let (most_calls, most_bytes) = self.wire.limits();
        let bytes = draft.bytes + item.len() + 1;
        match draft.items.len() {
            calls if calls < most_calls && bytes + ENVELOPE_BYTES <= most_bytes => {
                draft.items.push(item);
                draft.bytes = bytes;
                Ok(true)
            }
            0 => Err(Fault::new(
                FaultKind::Rejected,
                format!("the call is larger than a whole batch may be, which is {} MB", most_bytes / 1_000_000),
            )),
            _ => Ok(false),
        }
    }

    /// Gives the provider's id for the batch. After a fault that [may be billed](Fault::may_be_billed) the batch may
    /// exist, and after any other it does not.
    pub async fn send(&self, Draft { label, model, items, .. }: Draft) -> Result<String, Fault> {
        let calls = match self.wire.upload_path() {
            None => items.join(","),
            Some(path) => self.upload(path, &label, items.join("\n")).await.map_err(|fault| match fault {
                // A file alone starts nothing.
                fault if fault.may_be_billed() => Fault { kind: FaultKind::Unavailable, ..fault },
                fault => fault,
            })?,
        };
        let (path, body) = self.wire.creation(&label, &model, &calls);
        let post = self.post(&path).header(CONTENT_TYPE, "application/json").body(body);
        match self.fetch(post, TRANSFER_TIMEOUT).await {
            Ok(body) => {
                self.wire.id(&body).map_err(|fault| self.client.scrub(Fault { kind: FaultKind::Lost, ..fault }))
            }
            // A gateway may give up on a request that the service behind it goes on with.
            Err(fault) if fault.kind == FaultKind::Unavailable => Err(Fault { kind: FaultKind::Lost, ..fault }),
            Err(fault) => Err(fault),
        }
    }

    async fn upload(&self, path: &str, label: &str, lines: String) -> Result<String, Fault> {
        let form =
            Form::new().text("purpose", "batch").part("file", Part::text(lines).file_name(format!("{label}.jsonl")));
        self.wire.id(&self.fetch(self.post(path).multipart(form), TRANSFER_TIMEOUT).await?)
    }

    /// Looks for the batch of so many `calls` that was sent with `label`. `others` are the ids of batches that it is not.
    pub async fn find(
        &self,
        label: &str,
        calls: usize,
        sent_at: Timestamp,
        others: &[String],
    ) -> Result<Sighting, Fault> {
        let (mut cursor, mut sighting) = (None, Sighting::Absent);
        loop {
            let page = self.get(&self.wire.listing_path(cursor.as_deref()), STATUS_TIMEOUT).await?;
            let (listed, next) = self.wire.listing(&page)?;
            let is_recent = |batch: &Listed| batch.created_at.is_none_or(|time| time >= sent_at - CLOCK_SLACK);
            for batch in listed.iter().filter(|batch| is_recent(batch) && !others.contains(&batch.id)) {
                let is_it = match &batch.label {
                    Some(own) => own == label,
                    None if batch.calls != Some(calls) => false,
                    // Where a batch cannot be labelled, only the ids of its results tell.
                    None => match self.state(&batch.id).await? {
                        BatchState { closing: None, .. } => {
                            sighting = Sighting::Undecided;
                            false
                        }
                        ended => self.results(&ended, label, calls).await?.iter().any(Option::is_some),
                    },
                };
                if is_it {
                    return Ok(Sighting::Found(batch.id.clone()));
                }
            }
            if next.is_none() || next == cursor || !listed.iter().any(is_recent) {
                return Ok(sighting);
            }
            cursor = next;
        }
    }

    pub async fn state(&self, id: &str) -> Result<BatchState, Fault> {
        self.wire.state(id, &self.get(&self.wire.state_path(id), STATUS_TIMEOUT).await?)
    }

    /// What came of each of an ended batch's calls, in the order in which they were added. None for a call that the
    /// provider never got to, or left out.
    pub async fn results(
        &self,
        state: &BatchState,
        label: &str,
        calls: usize,
    ) -> Result<Vec<Option<Result<Reply, Fault>>>, Fault> {
        let mut results = vec![None; calls];
        for path in &state.results {
            self.wire.results(&self.get(path, TRANSFER_TIMEOUT).await?, &mut |id, outcome| {
                let Some(slot) = position(label, id).and_then(|position| results.get_mut(position)) else { return };
                let result = match outcome {
                    // The caller takes the half off. A tier named "batch" would have the price list take it off again.
                    Outcome::Replied(body) => {
                        self.client.wire.decode(&body.to_string()).map(|reply| Reply { service_tier: None, ..reply })
                    }
                    Outcome::Refused(status, body) => {
                        Err(Fault::from_response(status, &Default::default(), &body.to_string()))
                    }
                    Outcome::Skipped(reason) => Err(Fault::new(FaultKind::Unreachable, reason)),
                };
                *slot = Some(result.map_err(|fault| self.client.scrub(fault)));
            })?;
        }
        Ok(results)
    }

    /// The provider takes a while to end the batch, and charges for the calls that it has answered by then.
    pub async fn cancel(&self, id: &str) -> Result<(), Fault> {
        self.fetch(self.post(&self.wire.cancel_path(id)).body(""), STATUS_TIMEOUT).await.map(drop)
    }

    fn post(&self, path: &str) -> RequestBuilder {
        self.client.http.post(self.client.url(path))
    }

    async fn get(&self, path: &str, timeout: Duration) -> Result<String, Fault> {
        self.fetch(self.client.http.get(self.client.url(path)), timeout).await
    }

    async fn fetch(&self, request: RequestBuilder, timeout: Duration) -> Result<String, Fault> {
        let fetched = http::fetch_up_to(MAX_RESULT_BYTES, request.timeout(timeout), self.client.key.as_ref()).await;
        fetched.map(|fetched| fetched.body).map_err(|fault| self.client.scrub(fault))
    }
}
