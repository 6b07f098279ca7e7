use std::time::{Duration, SystemTime};

use genai_prices::{Calculator, PriceRequest, UsageKey};
use rowmill_llm::ProviderKind::{self, *};
use rowmill_llm::{Catalogue, Endpoint, Price, Pricing, Reply, Usage, Usd};
use serde_json::{Value, json};

use crate::server::{Response, Server};

fn dollars(text: &str) -> Option<Usd> {
    Some(text.parse().unwrap())
}

fn endpoint(kind: ProviderKind) -> Endpoint {
    Endpoint::new(kind, kind.default_base_url().unwrap()).unwrap()
}

fn at(time: &str) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(time.parse::<jiff::Timestamp>().unwrap().as_second() as u64)
}

/// A made-up price list, so that these tests outlive today's prices.
fn list() -> Value {
    let model = |id: &str, prices: Value| json!({ "id": id, "match": { "equals": id }, "prices": prices });
    let tiered = |base: u32, price: u32| json!({ "base": base, "tiers": [{ "start": 1000, "price": price }] });
    let mut small = model(
        "small",
        json!({ "input_mtok": 1, "output_mtok": 4, "cache_read_mtok": 0.1, "cache_write_mtok": 1.25, "web_searches_kcount": 10 }),
    );
    small["price_variants"] = json!([{ "when": { "service_tier": "flex" }, "prices": { "input_mtok": 0.5 } }]);
    let peak =
        json!({ "constraint": { "start_time": "08:00:00Z", "end_time": "11:00:00Z" }, "prices": { "input_mtok": 3 } });
    let models = [
        small,
        model("tiered", json!({ "input_mtok": tiered(2, 10), "output_mtok": tiered(8, 20) })),
        model("peaky", json!([{ "prices": { "input_mtok": 1 } }, peak])),
        model("unpriced", json!({})),
    ];
    json!([{ "id": "openai", "name": "OpenAI", "api_pattern": "https://api\\.openai\\.com", "models": models }])
}

fn catalogue() -> Catalogue {
    Catalogue::from_json(&list().to_string()).unwrap()
}

fn pricing(model: &str) -> Pricing {
    catalogue().pricing(&endpoint(Openai), model)
}

fn reply(usage: Usage, served_model: &str, service_tier: &str) -> Reply {
    let mut reply = Reply::default();
    (reply.usage, reply.served_model, reply.service_tier) =
        (Some(usage), Some(served_model.into()), Some(service_tier.into()));
    reply
}

#[test]
fn each_kind_of_token_and_each_search_is_charged_once() {
    let usage = Usage { uncached_input: 5, cache_read: 5, cache_write: 100, output: 20, searches: 2 };
    let published = pricing("small");
    for pricing in [Pricing::Fixed(published.price().unwrap()), published] {
        assert_eq!(pricing.estimate(&usage), dollars("0.0202105"));
        assert_eq!(pricing.cost(&reply(usage, "small", "default")), dollars("0.0202105"));
    }
}

#[test]
fn a_long_input_reprices_the_whole_call() {
    assert_eq!(pricing("tiered").estimate(&Usage::plain(1000, 100)), dollars("0.0028"));
    assert_eq!(pricing("tiered").estimate(&Usage { cache_read: 1, ..Usage::plain(1000, 100) }), dollars("0.01201"));
}

#[test]
fn a_reply_is_priced_by_the_model_and_tier_that_served_it() {
    let cost = |model, tier| pricing("small").cost(&reply(Usage::plain(1000, 0), model, tier));
    assert_eq!(cost("tiered", "default"), dollars("0.002"));
    assert_eq!(cost("small", "flex"), dollars("0.0005"));
    assert_eq!(cost("never-heard-of", "nor-this"), dollars("0.001"));
}

#[test]
fn the_ceiling_allows_for_a_price_that_rises_later_in_the_day() {
    let pricing = catalogue().pricing_at(&endpoint(Openai), "peaky", at("2027-01-01T12:00:00Z"));
    let usage = Usage::plain(1_000_000, 0);
    assert_eq!((pricing.estimate(&usage), pricing.ceiling(&usage)), (dollars("1"), dollars("3")));
}

#[test]
fn what_is_not_known_is_never_free() {
    assert!(matches!((pricing("never-heard-of"), pricing("unpriced")), (Pricing::Unknown, Pricing::Unknown)));
    assert_eq!(pricing("small").cost(&Reply::default()), None);
    assert_eq!(pricing("tiered").estimate(&Usage { searches: 1, ..Usage::plain(1, 1) }), None);
    assert_eq!(Pricing::Fixed(Price::default()).cost(&Reply::default()), Some(Usd::ZERO));
}

#[test]
fn a_compatible_server_is_known_by_its_address_alone() {
    let price = |url| catalogue().pricing(&Endpoint::new(OpenaiCompatible, url).unwrap(), "small").price();
    assert_eq!(price("https://api.openai.com/v1"), Some(pricing("small").price().unwrap()));
    assert_eq!(price("https://gateway.example.com/v1"), None);
}

#[test]
fn the_optional_parts_of_a_price_may_be_left_out() {
    let written = json!({ "input": 1.0, "output": 2.0, "cacheRead": 0.5 });
    let price: Price = serde_json::from_value(written.clone()).unwrap();
    let usage = Usage { cache_read: 1_000_000, cache_write: 1_000_000, ..Usage::default() };
    assert_eq!((Pricing::Fixed(price).estimate(&usage), json!(price)), (dollars("1.5"), written));
}

#[test]
fn bundled_prices_agree_with_the_library_and_stay_under_the_ceiling() {
    let (mut random, time, mut priced) = (fastrand::Rng::with_seed(3), at("2027-01-02T00:00:00Z"), 0);
    for (kind, provider) in [(Openai, "openai"), (Anthropic, "anthropic"), (Gemini, "google")] {
        for model in Calculator::bundled().find_provider(Some(provider), None).unwrap().unwrap().models().step_by(3) {
            let pricing = Catalogue::bundled().pricing_at(&endpoint(kind), model.id(), time);
            for _ in 0..if pricing.price().is_some() { 10 } else { 0 } {
                let [uncached_input, cache_read, cache_write, output] = [(); 4].map(|()| random.u64(..130_000));
                let usage = Usage { uncached_input, cache_read, cache_write, output, searches: 0 };
                let counts = genai_prices::Usage::from([
                    (UsageKey::INPUT_TOKENS, usage.input() as f64),
                    (UsageKey::CACHE_READ_TOKENS, cache_read as f64),
                    (UsageKey::CACHE_WRITE_TOKENS, cache_write as f64),
                    (UsageKey::OUTPUT_TOKENS, output as f64),
                ]);
                let request = PriceRequest::new(model.id(), &counts).with_provider_id(provider).with_timestamp(time);
                let (ours, theirs) =
                    (pricing.estimate(&usage).unwrap(), genai_prices::calculate(&request).unwrap().total_price);
                assert!((f64::from(ours) - theirs).abs() < 1e-9, "{}: {ours:?} is not {theirs}", model.id());
                assert!(pricing.ceiling(&Usage::plain(usage.input() + random.u64(..50_000), output)) >= Some(ours));
                priced += 1;
            }
        }
    }
    assert!(priced > 300, "{priced}");
}

#[tokio::test]
async fn a_download_is_given_back_only_if_it_is_a_price_list() {
    let server =
        Server::start([Response::new(200, list()), Response::new(200, "[]"), Response::new(200, "<html>")]).await;
    assert_eq!(Catalogue::download_from(&server.url).await.unwrap(), list().to_string());
    for _ in 0..2 {
        assert!(Catalogue::download_from(&server.url).await.unwrap_err().message.contains("cannot be read"));
    }
}
