use std::sync::LazyLock;

use regex::Regex;
use rowmill_table::ColumnType::Text;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ai::schemas::{object, text};
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, Rejection, about};
use crate::check::Scope;
use crate::kind::{About, Example};

/// `[NAME]`, `{order}`, `{{ order }}`, `#1207`, `%s` and `%1$s`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[[A-Z][A-Z0-9_ ]*\]|\{\{ *[\w.]+ *\}\}|\{[\w.]+\}|#\d+|%(\d+\$)?[sd]\b")
        .expect("the pattern is valid")
});

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Translate {
    /// Such as German or Brazilian Portuguese, or a column that names one.
    #[schemars(title = "Into", extend("x-widget" = "line", "x-half" = true))]
    target_language: String,
    /// With auto, the model tells the language of each text.
    #[schemars(title = "From", extend("x-half" = true, "default" = "auto"))]
    source_language: Option<String>,
    /// The whole row if left empty.
    #[schemars(title = "Text", extend("x-widget" = "template", "x-offer" = "Translate this column"))]
    text: Option<String>,
    /// Keeps line breaks, Markdown and HTML tags as they are.
    #[schemars(title = "Keep formatting", extend("default" = true))]
    keep_formatting: Option<bool>,
    /// Names and terms that must stay as they are. Like placeholders such as [NAME], {order} and #1207, they are checked.
    #[serde(default)]
    #[schemars(title = "Leave alone", extend("x-widget" = "list"))]
    keep_terms: Vec<String>,
}

impl AiKind for Translate {
    const ABOUT: About = about(
        "ai.translate",
        "Translate",
        "Translates a text, and checks that its placeholders and your terms survive.",
        &[Example::asking(
            "A reply that loses a placeholder is sent back",
            r#"{ "text": "{{ row.text }}", "targetLanguage": "German", "runOn": "all" }"#,
            "text\nHello [NAME]\n",
            &[
                r#"{"detectedSourceLanguage": "English", "translatedText": "Hallo"}"#,
                r#"{"detectedSourceLanguage": "English", "translatedText": "Hallo [NAME]"}"#,
            ],
            "text,translatedText,detectedSourceLanguage,targetLanguage\nHello [NAME],Hallo [NAME],English,German\n",
        )],
    );

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let mut target =
            || scope.required_template("targetLanguage", &self.target_language, "Name the language to translate into.");
        let (target, asked_target) = target().map(|first| (first, target())).unzip();
        let terms: Vec<String> =
            self.keep_terms.iter().map(|term| term.trim().to_owned()).filter(|term| !term.is_empty()).collect();
        let source =
            self.source_language.filter(|source| !matches!(source.trim().to_lowercase().as_str(), "" | "auto"));
        let instructions = [
            Some("Translate the whole text into the target language, as a native writer would put it, with its meaning, tone and \
                  register. Leave nothing out, add nothing, and do not answer it. Copy placeholders such as [NAME], {order} and \
                  #1207, and links, code and numbers, exactly as they stand.".to_owned()),
            source.map(|source| format!("The text is in {source}.")),
            self.keep_formatting.unwrap_or(true).then(|| "Keep its line breaks, Markdown and HTML tags as they are.".to_owned()),
            (!terms.is_empty()).then(|| format!("Leave these terms untranslated: {}.", terms.join("; "))),
        ];
        let schema = object([
            ("detectedSourceLanguage", text("The English name of the text's language.")),
            ("translatedText", text("The translation.")),
        ]);
        let instructions = instructions.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let frame = Frame::new(instructions, AnswerForm::built(schema, &[])).read_by(move |mut answer, asked| {
            let translation = answer["translatedText"].as_str().unwrap_or_default();
            let kept =
                PLACEHOLDER.find_iter(asked.text).map(|found| found.as_str()).chain(terms.iter().map(String::as_str));
            let lost: Vec<&str> =
                kept.filter(|kept| asked.text.contains(kept) && !translation.contains(kept)).collect();
            if translation.trim().is_empty() {
                return Err(Rejection::Malformed("the translation is empty".to_owned()));
            } else if !lost.is_empty() {
                return Err(Rejection::Malformed(format!("the translation must keep {} exactly", lost.join(", "))));
            }
            let language = target.as_ref().and_then(|target| target.render(asked.bindings, asked.row).ok());
            let language = language.filter(|language| !language.trim().is_empty());
            answer["targetLanguage"] = language
                .ok_or_else(|| Rejection::Wanting("The row names no language to translate into.".to_owned()))?
                .trim()
                .into();
            Ok(Some(answer))
        });
        let message = Message::guided(
            Message::about(scope, "text", "Text", self.text),
            "The target language",
            asked_target.flatten(),
        );
        Some(Brief::new(message, frame).with_fields(&[
            ("translatedText", Text),
            ("detectedSourceLanguage", Text),
            ("targetLanguage", Text),
        ]))
    }
}
