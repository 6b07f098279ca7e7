use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use rowmill_llm::Secret;

use crate::web::for_url;

/// A secret, and the other ways in which whoever was given it may quote it.
pub(crate) struct Spellings([Secret; 4]);

impl Spellings {
    pub fn of(value: &str) -> Spellings {
        let in_url = for_url(value);
        Spellings([value, &in_url.replace("%20", "+"), &in_url, &BASE64_STANDARD_NO_PAD.encode(value)].map(Secret::new))
    }

    pub fn scrub(&self, text: String) -> String {
        self.0.iter().fold(text, |text, spelling| spelling.scrub(text))
    }
}
