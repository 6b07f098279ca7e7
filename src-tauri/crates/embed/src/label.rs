use heck::ToSnakeCase;

/// A category, in the user's words. Any part may be blank, but not all three.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    pub description: String,
    pub examples: Vec<String>,
}

impl Label {
    /// Each thing that the label says about itself, as a text for the model.
    pub(crate) fn texts(&self) -> Vec<String> {
        let mut texts = vec![as_words(&self.name), self.description.clone()];
        texts.extend_from_slice(&self.examples);
        texts.retain(|text| !text.trim().is_empty());
        texts
    }
}

/// The model knows prose, not identifiers. Other names keep their punctuation, which may matter ("C++").
fn as_words(name: &str) -> String {
    let is_identifier = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_identifier { name.to_snake_case() } else { name.to_owned() }.replace('_', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_read_as_words() {
        for name in ["card_arrival", "cardArrival", "CardArrival", "card-arrival", "CARD_ARRIVAL"] {
            assert_eq!(as_words(name), "card arrival");
        }
        assert_eq!(as_words("carte_volée"), "carte volée");
    }

    #[test]
    fn other_names_are_read_as_written() {
        for name in ["C++", "R&D", "Returns & refunds", "शिकायत", "配送"] {
            assert_eq!(as_words(name), name);
        }
    }
}
