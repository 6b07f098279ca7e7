//! The fuzzer's way to the reading of replies, which is otherwise reached only over HTTP.

use std::sync::LazyLock;

use rowmill_llm::{Output, Reply};
use serde_json::json;
use serde_json::value::RawValue;

use super::AnswerForm;
use super::economy::pack::{prompt, unpack};
use crate::journal::Key;

static FORMS: LazyLock<[AnswerForm; 4]> = LazyLock::new(|| {
    let properties = json!({
        "topic": { "enum": ["Billing", "1-5", "Activity"] },
        "due": { "type": ["string", "null"], "format": "date" },
        "parts": { "type": "array", "items": { "anyOf": [{ "$ref": "#" }, { "type": "number" }] } },
    });
    let schema = json!({ "type": "object", "properties": properties, "required": ["topic"] });
    let of_the_user = AnswerForm::from_schema(schema.clone()).expect("the schema is valid");
    [AnswerForm::Text, AnswerForm::Json, of_the_user, AnswerForm::built(schema, &[])]
});

/// Panics if what is taken for an answer is not JSON, or is not taken for the same answer when it is read again.
/// `ID` stands for the id of a pack's first row.
pub fn read_in_every_form(text: &str) {
    let reply_of = |text: &str| {
        let mut reply = Reply::default();
        reply.text = text.to_owned();
        reply
    };
    let keys = [Key([0; 16]), Key([1; 16])];
    let reply = reply_of(&text.replace("ID", &prompt::ids(&keys)[0]));
    for form in &*FORMS {
        let packed = unpack(&reply, &keys, form).into_iter().flatten();
        for answer in packed.chain(form.read(&reply, &Output::Text)) {
            assert!(serde_json::from_str::<&RawValue>(&answer).is_ok(), "{answer}");
            if form.has_schema() {
                assert_eq!(form.read(&reply_of(&answer), &Output::Text).as_ref(), Ok(&answer));
            }
        }
    }
}
