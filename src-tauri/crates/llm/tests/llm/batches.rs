//! The batch services. The responses are made up, after the providers' documentation.

use jiff::Timestamp;
use rowmill_llm::{Draft, FaultKind, ProviderKind, Sighting};
use serde_json::{Value, json};

use crate::server::{KEY, Response, Server, ask, client};

async fn serving<const N: usize>(bodies: [Value; N]) -> Server {
    Server::start(bodies.map(|body| Response::new(200, body.as_str().map_or_else(|| body.to_string(), str::to_owned))))
        .await
}

fn ended(id: &str, calls: usize) -> Value {
    json!({ "id": id, "processing_status": "ended", "request_counts": { "succeeded": calls }, "results_url": "http://elsewhere.invalid/" })
}

fn succeeded(id: &str, text: &str) -> Value {
    let usage = json!({ "input_tokens": 9, "output_tokens": 1, "service_tier": "batch" });
    json!({ "custom_id": id, "result": { "type": "succeeded", "message": { "content": [{ "type": "text", "text": text }], "usage": usage } } })
}

#[test]
fn the_kinds_that_claim_a_batch_service_have_one() {
    for &kind in ProviderKind::ALL {
        assert_eq!(client(kind, "http://localhost:1").batches().is_some(), kind.has_batches());
    }
}

#[test]
fn a_draft_is_full_at_the_providers_limit_on_calls() {
    let (client, mut draft, request) =
        (client(ProviderKind::Openai, "http://localhost:1"), Draft::new("a", "model"), ask("?"));
    let service = client.batches().unwrap();
    assert_eq!((0..60_000).take_while(|_| service.add(&mut draft, &request).unwrap()).count(), 50_000);
}

#[tokio::test]
async fn results_are_placed_by_id_without_the_key_or_a_second_discount() {
    let lines = [
        succeeded("a-2", KEY),
        succeeded("b-1", "another batch's"),
        succeeded("a-9", "beyond"),
        succeeded("a-0", "first"),
    ];
    let server = serving([ended("x", 3), lines.map(|line| line.to_string()).join("\n").into()]).await;
    let client = server.client(ProviderKind::Anthropic);
    let service = client.batches().unwrap();
    let results = service.results(&service.state("x").await.unwrap(), "a", 3).await.unwrap();
    let replies = Vec::from_iter(results.into_iter().map(|result| result.map(Result::unwrap)));
    assert_eq!(
        Vec::from_iter(replies.iter().map(|reply| reply.as_ref().map(|it| it.text.as_str()))),
        [Some("first"), None, Some("[redacted]")]
    );
    assert!(replies.iter().flatten().all(|reply| reply.service_tier.is_none()));
    assert_eq!(server.received()[1].target, "/v1/messages/batches/x/results");
}

#[tokio::test]
async fn results_that_were_cut_short_are_not_taken_for_all_there_are() {
    let server = serving([ended("x", 2), format!("{}\n{{\"custom_id\": \"a-", succeeded("a-0", "ok")).into()]).await;
    let client = server.client(ProviderKind::Anthropic);
    let service = client.batches().unwrap();
    assert_eq!(service.results(&service.state("x").await.unwrap(), "a", 2).await.unwrap_err().kind, FaultKind::Lost);
}

#[tokio::test]
async fn a_batch_is_looked_for_beyond_the_first_page() {
    let page = |id: &str, label: &str| json!({ "data": [{ "id": id, "metadata": { "label": label } }], "last_id": id, "has_more": true });
    let server = serving([page("one", "b"), page("two", "a")]).await;
    let found = server.client(ProviderKind::Openai).batches().unwrap().find("a", 1, Timestamp::now(), &[]).await;
    assert_eq!(found.unwrap(), Sighting::Found("two".to_owned()));
    assert!(server.received()[1].target.ends_with("after=one"));
}

#[tokio::test]
async fn someone_elses_batch_of_the_same_size_is_not_taken_for_ours() {
    let listing = json!({ "data": [ended("larger", 2), ended("known", 1), ended("theirs", 1)] });
    let server = serving([listing, ended("theirs", 1), succeeded("b-0", "ok")]).await;
    let client = server.client(ProviderKind::Anthropic);
    let found = client.batches().unwrap().find("a", 1, Timestamp::now(), &["known".to_owned()]).await;
    assert_eq!((found.unwrap(), server.received().len()), (Sighting::Absent, 3));
}
