use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ai::schemas::object;
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, Rejection, about};
use crate::check::Scope;
use crate::kind::{About, Example};

const INSTRUCTIONS: &str = "Pull the fields in the schema out of the text. Give a value only where the text clearly states it, and \
                            otherwise null: never guess, infer or use outside knowledge. Copy names, codes and ids exactly. Give a \
                            number without its unit or separators, and a date as YYYY-MM-DD, or null if its day, month and year \
                            are not all certain.";
const TYPES: &str = "string, number, boolean, date, array or object";

#[derive(Deserialize, JsonSchema)]
pub struct Extract {
    /// Each becomes a column. A row fails if a required one is not found.
    #[schemars(title = "Fields", with = "Option<Vec<Field>>")]
    #[schemars(extend("x-widget" = "records", "type" = ["array", "string"], "x-expects" = "a list of objects with name, type, description and required, or lines of name* | type | description, where * means required"))]
    fields: Option<Fields>,
    /// The whole row if left empty.
    #[schemars(title = "Text", extend("x-widget" = "template", "x-offer" = "Extract from this column"))]
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Fields {
    Form(Vec<Field>),
    Lines(String),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Field {
    #[schemars(title = "Name")]
    name: String,
    #[serde(rename = "type")]
    #[schemars(title = "Type", extend("default" = "string"))]
    kind: FieldType,
    #[schemars(title = "Description")]
    description: String,
    #[schemars(title = "Required")]
    required: bool,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum FieldType {
    #[default]
    #[schemars(title = "Text")]
    String,
    #[schemars(title = "Number")]
    Number,
    #[schemars(title = "Yes/no")]
    Boolean,
    #[schemars(title = "Date")]
    Date,
    #[schemars(title = "List")]
    Array,
    #[schemars(title = "Object")]
    Object,
}

impl Field {
    fn from_line(line: &str) -> Result<Field, String> {
        let mut parts = line.splitn(3, '|').map(str::trim);
        let [name, kind, description] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let kind = match kind {
            "" => FieldType::String,
            _ => serde_json::from_value(kind.to_lowercase().into())
                .map_err(|_| format!("The type of {name} must be {TYPES}."))?,
        };
        Ok(Field {
            name: name.trim_end_matches('*').trim().to_owned(),
            kind,
            description: description.to_owned(),
            required: name.ends_with('*'),
        })
    }

    /// Always nullable: a model that may not say "not stated" makes something up.
    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            FieldType::String => json!({ "type": ["string", "null"] }),
            FieldType::Number => json!({ "type": ["number", "null"] }),
            FieldType::Boolean => json!({ "type": ["boolean", "null"] }),
            FieldType::Date => json!({ "type": ["string", "null"], "format": "date" }),
            FieldType::Array => json!({ "type": ["array", "null"], "items": { "type": ["string", "number"] } }),
            FieldType::Object => json!({ "type": ["object", "null"] }),
        };
        if !self.description.trim().is_empty() {
            schema["description"] = self.description.trim().into();
        }
        schema
    }
}

fn listed(fields: Option<Fields>) -> Result<Vec<Field>, String> {
    let fields = match fields {
        Some(Fields::Lines(lines)) => {
            lines.lines().filter(|line| !line.trim().is_empty()).map(Field::from_line).collect::<Result<_, _>>()?
        }
        Some(Fields::Form(fields)) => fields,
        None => Vec::new(),
    };
    super::check_names("field", 1, fields.iter().map(|field| field.name.as_str()))?;
    Ok(fields)
}

impl AiKind for Extract {
    const ABOUT: About = about(
        "ai.extract",
        "Extract",
        "Pulls named fields out of a text into columns. What the text does not state stays empty.",
        &[Example::asking(
            "From an invoice line",
            r#"{ "text": "{{ row.text }}", "fields": "invoice* | string | The invoice number\ntotal | number\ndue | date", "runOn": "all" }"#,
            "text\nInvoice 0042 for 99.50\n",
            &[r#"{"invoice": "0042", "total": 99.50, "due": null}"#],
            "text,invoice,total,due\nInvoice 0042 for 99.50,0042,99.50,\n",
        )],
    );

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let message = Message::about(scope, "text", "Text", self.text);
        let fields = scope.accept("fields", listed(self.fields))?;
        let form = AnswerForm::built(object(fields.iter().map(|field| (field.name.trim(), field.schema()))), &[]);
        let frame = Frame::new(INSTRUCTIONS, form).read_by(move |answer, _| {
            let is_missing = |name: &&str| {
                answer[name].is_null() || answer[name].as_str().is_some_and(|text| text.trim().is_empty())
            };
            match fields
                .iter()
                .filter(|field| field.required)
                .map(|field| field.name.trim())
                .filter(is_missing)
                .collect::<Vec<_>>()[..]
            {
                [] => Ok(None),
                ref missing => Err(Rejection::Wanting(format!(
                    "The text does not state a required field: {}.",
                    missing.join(", ")
                ))),
            }
        });
        Some(Brief::new(message, Frame { blank_is_null: true, ..frame }))
    }
}
