use rowmill_llm::ProviderKind::{self, *};
use rowmill_llm::{FaultKind, Output, Request};
use serde_json::{Value, json};

use crate::server::{Response, Server, TIMEOUT, ask, schema, sent};

fn asking_for(full: &Value) -> Request {
    Request { output: Output::Schema(schema(full.clone())), ..ask("Row") }
}

async fn on_the_wire(kind: ProviderKind, full: &Value) -> Value {
    let pointer = match kind {
        Openai => "/text/format/schema",
        Anthropic => "/output_config/format/schema",
        _ => "/generationConfig/responseJsonSchema",
    };
    sent(kind, &asking_for(full)).await.body.pointer(pointer).unwrap().clone()
}

#[tokio::test]
async fn each_provider_gets_the_rules_that_it_enforces_and_is_told_of_the_rest() {
    let score = json!({ "type": "number", "description": "How sure.", "maximum": 1 });
    let properties = json!({ "score": score, "kind": { "const": "a", "default": "a" } });
    let full = json!({ "$schema": "x", "type": "object", "properties": properties, "required": ["score"] });
    let strict = json!({ "score": score, "kind": { "anyOf": [{ "const": "a" }, { "type": "null" }] } });
    let unbounded =
        json!({ "score": { "type": "number", "description": "How sure. {\"maximum\":1}" }, "kind": { "const": "a" } });
    for (kind, expected) in [
        (
            Openai,
            json!({ "type": "object", "properties": strict, "required": ["score", "kind"], "additionalProperties": false }),
        ),
        (
            Anthropic,
            json!({ "type": "object", "properties": unbounded, "required": ["score"], "additionalProperties": false }),
        ),
        (
            Gemini,
            json!({ "type": "object", "properties": { "score": score, "kind": { "enum": ["a"] } }, "required": ["score"] }),
        ),
    ] {
        assert_eq!(on_the_wire(kind, &full).await, expected);
    }
}

#[tokio::test]
async fn a_schema_beyond_strict_mode_goes_whole_and_unenforced() {
    let with = |property: Value| json!({ "type": "object", "properties": { "a": property }, "required": ["a"] });
    let labels = |count: u32| with(json!({ "enum": (0..count).collect::<Value>() }));
    let nested = |depth| (0..depth).fold(json!({ "type": "string" }), |inner, _| with(inner));
    for (full, strict) in
        [(labels(1000), true), (labels(1001), false), (nested(10), true), (nested(11), false), (with(json!({})), false)]
    {
        let format = &sent(Openai, &asking_for(&full)).await.body["text"]["format"];
        assert_eq!((format["strict"] == true, format["schema"] == full), (strict, !strict));
    }
}

#[tokio::test]
async fn a_schema_that_anthropic_cannot_enforce_goes_whole_as_a_tool() {
    let full = json!({ "type": "object", "properties": {}, "additionalProperties": { "type": "number" } });
    let server = Server::start([Response::ok(Anthropic)]).await;
    let fault = server.client(Anthropic).send(&asking_for(&full), TIMEOUT).await.unwrap_err();
    assert_eq!((fault.kind, server.received().len()), (FaultKind::SchemaUnsupported, 0));
    let request = Request { output: Output::Tool(schema(full.clone())), ..ask("Row") };
    assert_eq!(sent(Anthropic, &request).await.body["tools"][0]["input_schema"], full);
}

fn random_object(random: &mut fastrand::Rng, depth: u8) -> Value {
    let (mut properties, mut required) = (serde_json::Map::new(), Vec::new());
    // Some of these are keywords too, and must survive as names.
    for name in ["z", "pattern", "a", "default", "type"] {
        let property = match random.u8(..if depth == 0 { 3 } else { 5 }) {
            0 => continue,
            1 => json!({ "type": "string", "minLength": 2, "format": "uri" }),
            2 => json!({ "oneOf": [{ "type": "integer", "minimum": 0 }, { "const": "none" }] }),
            3 => json!({ "type": "array", "items": random_object(random, depth - 1), "uniqueItems": true }),
            _ => random_object(random, depth - 1),
        };
        properties.insert(name.into(), property);
        required.extend(random.bool().then_some(name));
    }
    json!({ "type": "object", "properties": properties, "required": required })
}

/// Every property's name, depth first and in order.
fn names(schema: &Value) -> Vec<&str> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let own = properties.flat_map(|(name, inner)| [name.as_str()].into_iter().chain(names(inner)));
    own.chain(schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")).flat_map(names)).collect()
}

#[tokio::test]
async fn any_schema_keeps_its_properties_in_order_and_fits_the_worst_case() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let full = random_object(&mut random, 3);
        for kind in [Openai, Anthropic, Gemini] {
            let cut = on_the_wire(kind, &full).await;
            let text = cut.to_string();
            assert_eq!(names(&cut), names(&full));
            assert!(
                ["\"oneOf\"", "\"minLength\":", "\"uniqueItems\":"].iter().all(|keyword| !text.contains(keyword)),
                "{text}"
            );
            assert!(asking_for(&full).worst_case_at(kind).input() > text.len() as u64);
        }
    }
}
