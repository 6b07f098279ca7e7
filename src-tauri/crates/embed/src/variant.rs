use serde::{Deserialize, Serialize};

use crate::folder::{CONFIG, SENTENCE_CONFIG, TOKENIZER, WEIGHTS};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    Default,
    Multilingual,
}

impl Variant {
    pub const ALL: [Variant; 2] = [Variant::Default, Variant::Multilingual];

    pub fn name(self) -> &'static str {
        match self {
            Variant::Default => "default",
            Variant::Multilingual => "multilingual",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Variant::Default => "Built-in model (English)",
            Variant::Multilingual => "Built-in model (multilingual)",
        }
    }

    pub fn download_bytes(self) -> u64 {
        self.release().files.iter().map(|file| file.bytes).sum()
    }

    pub(crate) fn release(self) -> &'static Release {
        match self {
            Variant::Default => &DEFAULT,
            Variant::Multilingual => &MULTILINGUAL,
        }
    }
}

/// The exact files of a model, so that every installation gives the same answers.
pub(crate) struct Release {
    pub repository: &'static str,
    pub commit: &'static str,
    pub files: [PinnedFile; 4],
}

pub(crate) struct PinnedFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

const fn pin(name: &'static str, bytes: u64, sha256: &'static str) -> PinnedFile {
    PinnedFile { name, bytes, sha256 }
}

static DEFAULT: Release = Release {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: [
        pin(CONFIG, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        pin(SENTENCE_CONFIG, 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
        pin(TOKENIZER, 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        pin(WEIGHTS, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

static MULTILINGUAL: Release = Release {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        pin(CONFIG, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        pin(SENTENCE_CONFIG, 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"),
        pin(TOKENIZER, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        pin(WEIGHTS, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
};
