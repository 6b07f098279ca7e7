//! Allowing for the ways in which a sound answer differs from its schema.

use serde_json::Value;

/// Whether two labels differ only in letter case, spacing, punctuation or a plural ending.
pub fn same_label(a: &str, b: &str) -> bool {
    // `+` and `#` tell C, C++ and C# apart, as `<` and `>` do two price bands.
    let fold = |label: &str| {
        label
            .chars()
            .filter(|c| c.is_alphanumeric() || "+#<>%".contains(*c))
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let is_plural = |many: &str, one: &str| {
        many.strip_prefix(one)
            .is_some_and(|ending| ending == "s" || ending == "es" && one.ends_with(['s', 'x', 'z', 'h', 'o']))
            || many.strip_suffix("ies").is_some_and(|stem| one.strip_suffix('y') == Some(stem))
    };
    // Between digits a mark changes the meaning: 1-5 is not 15.
    let figures = |label: &str| {
        label.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let (folded_a, folded_b) = (fold(a), fold(b));
    !folded_a.is_empty()
        && figures(a) == figures(b)
        && (folded_a == folded_b || is_plural(&folded_a, &folded_b) || is_plural(&folded_b, &folded_a))
}

pub struct Conformer<'a> {
    pub root: &'a Value,
    /// Whether text that is unmistakably one of a property's choices becomes that choice.
    pub mends_labels: bool,
    pub has_mended: bool,
}

impl Conformer<'_> {
    /// Also drops each optional property that is null, which is how a provider's strict mode leaves one out.
    pub fn conform(&mut self, value: &mut Value, schema: &Value) {
        let target = schema["$ref"].as_str().and_then(|reference| self.root.pointer(reference.strip_prefix('#')?));
        let schema = target.unwrap_or(schema);
        let mut options = ["anyOf", "oneOf"].iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
        let container = if value.is_array() { "items" } else { "properties" };
        let schema = options.find(|option| option.get(container).is_some()).unwrap_or(schema);
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.conform(item, &schema["items"])),
            Value::Object(entries) => entries.retain(|name, value| {
                let Some(property) = schema["properties"].get(name) else { return true };
                self.conform(value, property);
                !value.is_null()
                    || schema["required"].as_array().is_some_and(|required| required.iter().any(|entry| entry == name))
            }),
            Value::String(label) if self.mends_labels => {
                let choices = || schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
                let is_exact = choices().any(|choice| choice == label);
                let alike: Vec<&str> = choices().filter(|choice| !is_exact && same_label(choice, label)).collect();
                if let [only] = alike[..] {
                    (*label, self.has_mended) = (only.to_owned(), true);
                }
            }
            _ => {}
        }
    }
}
