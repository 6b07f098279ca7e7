use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::Response;

const ECHOED_CHARS: usize = 60;

/// Model-labelled, each under a phrase from its row. A list holds the steps of a Brain or an Agent.
static SAMPLE_ANSWERS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("sample_answers.json")).expect("it is JSON"));

/// A request, as the provider received it.
#[derive(Debug)]
pub struct Call {
    /// Its place in the order of arrival, from 0.
    pub number: usize,
    pub key: Option<String>,
    pub body: Value,
    pub is_batched: bool,
}

impl Call {
    fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().map_or(&[], Vec::as_slice)
    }

    fn text_of(&self, role: &str) -> Option<&str> {
        let content = &self.messages().iter().find(|message| message["role"] == role)?["content"];
        content.as_str().or_else(|| content.as_array()?.iter().find_map(|part| part["text"].as_str()))
    }

    pub fn prompt(&self) -> &str {
        self.text_of("user").unwrap_or_default()
    }

    pub fn system(&self) -> Option<&str> {
        self.text_of("system")
    }

    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    /// How many steps a Brain or an Agent has taken about the row before this one.
    pub fn steps_taken(&self) -> usize {
        self.prompt().matches("\n\nStep ").count()
    }

    /// The part that a Brain asks the model to play.
    pub fn role(&self) -> Option<&str> {
        Some(self.system()?.strip_prefix("You are the ")?.split_once('.')?.0)
    }

    /// A step of a Brain's planner or of an Agent that makes these calls, each a tool's name and its arguments.
    pub fn use_tools(&self, calls: &[(&str, Value)]) -> Response {
        let calls: Vec<_> =
            calls.iter().map(|(tool, arguments)| json!({ "tool": tool, "arguments": arguments })).collect();
        let step = json!({ "plan": "Look.", "thought": "Look.", "calls": calls, "isEnough": true });
        self.say_only(&step)
    }

    /// The last step of an Agent.
    pub fn finish(&self, answer: &str, response: &str) -> Response {
        self.say_only(&json!({ "thought": "Done.", "calls": [], "answer": answer, "response": response }))
    }

    /// Each property that is asked for, as `known` has it or else null.
    pub fn say_only(&self, known: &Value) -> Response {
        let asked =
            self.body["response_format"]["json_schema"]["schema"]["properties"].as_object().into_iter().flatten();
        self.say(&asked.map(|(name, _)| (name, known[name].clone())).collect::<Value>().to_string())
    }

    /// Whether it asks for an earlier reply to be corrected.
    pub fn is_repair(&self) -> bool {
        self.messages().iter().filter(|message| message["role"] != "system").count() > 1
    }

    /// The id and the text of each row, where it asks about several.
    pub fn packed_rows(&self) -> Vec<(&str, &str)> {
        let sections = self.prompt().split("# Row ").skip(1);
        sections.filter_map(|section| section.split_once('\n')).map(|(id, text)| (id, text.trim_end())).collect()
    }

    /// A sound reply about several rows, once `spoil` has had its way with the list of answers.
    pub fn echo_pack(&self, spoil: impl FnOnce(&mut Vec<Value>)) -> Response {
        let tool = &self.body["tools"][0]["function"];
        let schema = tool.get("parameters").unwrap_or(&self.body["response_format"]["json_schema"]["schema"]);
        let schema = &schema["properties"]["answers"]["items"];
        let entry =
            |(id, text)| json!({ "id": id, "answer": fitting(&schema["properties"]["answer"], &ending_of(text)) });
        let mut answers = self.packed_rows().into_iter().map(entry).collect();
        spoil(&mut answers);
        let text = json!({ "answers": answers }).to_string();
        tool["name"].as_str().map_or_else(|| self.say(&text), |name| self.tool_call(name, &text))
    }

    /// Counted as a real provider might, and not quite as Rowmill guesses.
    pub fn input_tokens(&self) -> u64 {
        self.messages().iter().map(|message| 5 + message["content"].as_str().map_or(0, tokens_in)).sum()
    }

    /// A sound answer in whatever form was asked for. Its text is the end of the prompt, so that a test
    /// can tell which row it belongs to.
    pub fn echo(&self) -> Response {
        self.answer_with(&Value::Null)
    }

    /// As `echo`, but with the right answer where the prompt quotes the sample data of a template.
    pub fn about_samples(&self) -> Response {
        let mut answers = SAMPLE_ANSWERS.as_object().into_iter().flatten();
        match answers.find(|(phrase, _)| self.prompt().contains(*phrase)).map_or(&Value::Null, |found| found.1) {
            Value::Array(steps) => self.say_only(&steps[self.steps_taken().min(steps.len() - 1)]),
            known => self.answer_with(known),
        }
    }

    /// `known` gives its values to those of its fields that are asked for.
    fn answer_with(&self, known: &Value) -> Response {
        if !self.packed_rows().is_empty() {
            return self.echo_pack(|answers| answers.reverse());
        }
        let text = ending_of(self.prompt());
        let (tool, format) = (&self.body["tools"][0]["function"], &self.body["response_format"]);
        let answer = |schema: &Value| {
            let mut answer = fitting(schema, &text);
            for (field, value) in answer.as_object_mut().into_iter().flatten() {
                known.get(field).into_iter().for_each(|known| value.clone_from(known));
            }
            answer.to_string()
        };
        match format["type"].as_str() {
            _ if tool.is_object() => {
                self.tool_call(tool["name"].as_str().unwrap_or_default(), &answer(&tool["parameters"]))
            }
            Some("json_schema") => self.say(&answer(&format["json_schema"]["schema"])),
            Some(_) => self.say(&json!({ "echo": text }).to_string()),
            None => self.say(&text),
        }
    }

    pub fn say(&self, text: &str) -> Response {
        self.reply(json!({ "role": "assistant", "content": text }), "stop", tokens_in(text))
    }

    pub fn tool_call(&self, name: &str, arguments: &str) -> Response {
        let call = json!({ "id": format!("call_{}", self.number), "type": "function", "function": { "name": name, "arguments": arguments } });
        self.reply(
            json!({ "role": "assistant", "content": null, "tool_calls": [call] }),
            "tool_calls",
            tokens_in(arguments),
        )
    }

    /// A completion with this message. One that is over the request's limit is cut off there.
    pub fn reply(&self, message: Value, finish_reason: &str, output_tokens: u64) -> Response {
        let limit = self.body["max_tokens"].as_u64().unwrap_or(u64::MAX);
        Response::json(json!({
            "model": self.model(),
            "choices": [{ "index": 0, "message": message, "finish_reason": if output_tokens > limit { "length" } else { finish_reason } }],
            "usage": { "prompt_tokens": self.input_tokens(), "completion_tokens": output_tokens.min(limit) },
        }))
    }
}

fn ending_of(text: &str) -> String {
    text.chars().skip(text.chars().count().saturating_sub(ECHOED_CHARS)).collect()
}

fn tokens_in(text: &str) -> u64 {
    text.split_whitespace().map(|word| word.len().div_ceil(5) as u64).sum()
}

/// A value that fits `schema`. Choices and numbers follow from `text`, so that they differ by row.
fn fitting(schema: &Value, text: &str) -> Value {
    let seed = BuildHasherDefault::<DefaultHasher>::new().hash_one((text, schema.to_string())) as usize;
    let pick = |options: &Vec<Value>| options[seed % options.len()].clone();
    if let Some(options) = schema["anyOf"].as_array() {
        return fitting(&options[0], text);
    }
    schema["enum"].as_array().map(pick).unwrap_or_else(|| {
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("object") => {
                let properties = schema["properties"].as_object().into_iter().flatten();
                Value::Object(properties.map(|(name, schema)| (name.clone(), fitting(schema, text))).collect())
            }
            Some("array") => json!([fitting(&schema["items"], text)]),
            Some("boolean") => text.len().is_multiple_of(2).into(),
            Some("number" | "integer") => {
                schema.get("maximum").or(schema.get("minimum")).cloned().unwrap_or(text.len().into())
            }
            _ if schema["format"] == "date" => "2026-07-02".into(),
            _ => text.into(),
        }
    })
}
