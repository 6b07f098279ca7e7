//! What a key looks like.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use Likeness::*;

/// How sure it is that some text is a key. The further a copy travels, the less it takes to be left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unlikely,
    /// A long code, which may as well be the id of a document.
    Possible,
    /// A code that is called a key or a password.
    Likely,
    Certain,
}

/// Where some text is.
#[derive(Clone, Copy, Default)]
pub struct Spot<'a> {
    /// In a setting that goes into a web request.
    pub is_sent: bool,
    pub is_variable: bool,
    /// The header, variable or column whose value it is.
    pub name: &'a str,
}

struct Rule {
    /// Its first group is the key.
    pattern: Regex,
    /// How often the key must change between letters and digits, as words seldom do.
    turns: usize,
    anywhere: Likeness,
    when_sent: Likeness,
}

/// The forms that well-known services give their keys.
const SHAPES: [&str; 14] = [
    r"sk-(?:[[:word:]]+-)*[[:word:]]{16,}[[:word:]-]*",
    r"[sr]k_(?:live|test)_[[:alnum:]]{16,}",
    r"(?:gh[pousr]|hf|gsk|npm|ntn|rmhook|shpat|whsec)_[[:alnum:]]{28,}",
    r"github_pat_[[:word:]]{22,}",
    r"glpat-[[:word:]-]{20,}",
    r"(?:xai|pplx|tvly)-[[:alnum:]]{32,}",
    r"xox[abeprs]-[[:digit:]][[:alnum:]-]{10,}",
    r"(?:AKIA|ASIA)[[:upper:][:digit:]]{16}",
    r"AIza[[:word:]-]{30,}",
    r"ya29\.[[:word:].-]{20,}",
    r"SG\.[[:word:]-]{16,}\.[[:word:]-]{16,}",
    r"pat-(?:na|eu)[[:digit:]]-[[:xdigit:]-]{36}",
    r"eyJ[[:word:]-]{8,}\.eyJ[[:word:]-]{8,}\.[[:word:]-]*",
    r"hooks\.slack\.com/services/[[:alnum:]/]{20,}",
];
const CALLED: &str = r"(?i:key|token|secret|password|passwd|credentials?)";
const CODE: &str = r"[[:word:].~+/=-]";
/// What a template or a script refers to, which is no key whatever it is called.
const REFERENCES: [&str; 6] = ["row.", "secrets.", "variables.", "ctx.", "outputs.", "lookups."];
const SHORTEST: usize = 12;
const SCHEMES: [&str; 3] = ["bearer", "basic", "token"];

static RULES: LazyLock<[Rule; 13]> = LazyLock::new(|| {
    let parameter = r"(?i:api[-_]?key|(?:access_|auth_)?token|(?:client_)?secret|password)";
    let header = r"(?i:authorization|api[-_]?key|-token)";
    [
        (format!(r"(?:(?-u:\b)|\\[nrt])({})", SHAPES.join("|")), 0, Certain, Certain),
        (r"(-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]{32,}(?:-----END [A-Z ]*-----)?)".to_owned(), 0, Certain, Certain),
        (r#"://([^/\s?#:@"'`]*:[^/\s"'`]*)@"#.to_owned(), 0, Likely, Certain),
        (r#"://([^/\s?#"'`]+)@"#.to_owned(), 0, Unlikely, Certain),
        (format!(r#"(?:^|[?&]){parameter}=([^&#\s{{$"'`]+)"#), 0, Unlikely, Certain),
        (
            r"(?:^|[?&])(?i:[a-z_]*key|sig|signature|appid|auth|code)=([[:word:].~+/=%-]{12,})".to_owned(),
            4,
            Likely,
            Certain,
        ),
        (format!(r#"(?i:bearer) ({CODE}{{12,}})["'`]"#), 0, Unlikely, Certain),
        (format!(r#"{parameter}["']?\s*[:=]\s*["'`]([^\s{{$"'`]{{8,}})["'`]"#), 0, Unlikely, Likely),
        (format!(r#"{header}["']?\s*:\s*["'`](?i:bearer |basic |token )?({CODE}{{7,}})["'`]"#), 0, Unlikely, Certain),
        (format!(r#"{CALLED}["']?\s*[:=]\s*["'`]({CODE}{{12,}})["'`]"#), 3, Likely, Certain),
        (format!(r#"{CALLED}["']?\s*(?:[:=]|is)\s*["'`]?([[:word:]]{CODE}{{7,}}\(?)"#), 2, Likely, Likely),
        (format!(r"(?i:bearer|basic) ({CODE}{{12,}})"), 2, Likely, Likely),
        (r"([[:word:]-]{32,})".to_owned(), 4, Possible, Possible),
    ]
    .map(|(pattern, turns, anywhere, when_sent)| Rule {
        pattern: Regex::new(&pattern).expect("the pattern is valid"),
        turns,
        anywhere,
        when_sent,
    })
});

/// The parts of `text` that are at least this like a key. They may overlap.
pub fn find(text: &str, spot: Spot, least: Likeness) -> Vec<Range<usize>> {
    // Most texts are short cells and names, which no rule could match.
    let rules = RULES
        .iter()
        .filter(|_| spot.is_sent || text.len() >= SHORTEST)
        .filter(|rule| least <= if spot.is_sent { rule.when_sent } else { rule.anywhere });
    let by_rule = rules.flat_map(|rule| {
        let found = rule.pattern.captures_iter(text).filter_map(|found| found.get(1));
        found.filter(|key| turns(key.as_str()) >= rule.turns).map(|key| key.range())
    });
    let is_literal = |key: &str| !key.ends_with('(') && !REFERENCES.iter().any(|start| key.starts_with(start));
    by_rule
        .chain(by_name(text, spot, least))
        .chain(cookies(text, spot))
        .filter(|key| is_literal(&text[key.clone()]))
        .collect()
}

/// The value of a header or a variable whose name says that it is a key.
fn by_name(text: &str, spot: Spot, least: Likeness) -> Option<Range<usize>> {
    let whole = text.trim();
    let (first, rest) = whole.split_once(' ').unwrap_or((whole, ""));
    let key = if SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(first)) { rest.trim_start() } else { whole };
    let is_key = match spot.is_sent {
        true => !key.is_empty(),
        // A column that is called token may well hold words.
        false => {
            least <= Likely && key.len() >= 8 && !key.contains([' ', '(', '[']) && (spot.is_variable || turns(key) >= 2)
        }
    };
    let end = text.trim_end().len();
    // A header such as X-Partition-Key holds no secret, so the value has to tell.
    let is_coded =
        || spot.is_sent && spot.name.to_lowercase().ends_with("key") && key.len() >= SHORTEST && turns(key) >= 3;
    (is_key && !key.contains("{{") && (is_credential_header(spot.name) || is_coded())).then(|| end - key.len()..end)
}

/// The typed values in a Cookie header, of which others may be filled in.
fn cookies(text: &str, spot: Spot) -> impl Iterator<Item = Range<usize>> {
    static VALUE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"=([^;{}\s]+)\s*(?:;|$)").expect("the pattern is valid"));
    let is_cookie = spot.is_sent && spot.name.trim().eq_ignore_ascii_case("cookie") && text.contains("{{");
    let found = is_cookie.then(|| VALUE.captures_iter(text)).into_iter().flatten();
    found.filter_map(|found| Some(found.get(1)?.range()))
}

fn turns(text: &str) -> usize {
    let is_turn = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric) && pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
    };
    text.as_bytes().windows(2).filter(is_turn).count()
}

pub fn is_credential_header(name: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        "authorization",
        "auth",
        "cookie",
        "token",
        "secret",
        "password",
        "apikey",
        "accesskey",
        "authkey",
        "subscriptionkey",
    ];
    let name = name.trim().to_lowercase().replace(['-', '_'], "");
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, is_sent: bool, least: Likeness) -> Option<&str> {
        find(text, Spot { is_sent, ..Spot::default() }, least).pop().map(|key| &text[key])
    }

    #[test]
    fn a_key_is_known_by_its_shape_or_by_what_it_is_called() {
        let code = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6";
        for key in
            ["sk-proj-", "sk-ant-api03-", "ghp_", "AIza", "hf_", "sk_live_"].map(|start| format!("{start}{code}"))
        {
            assert_eq!(found(&format!("Use “{key}”."), false, Certain), Some(&*key));
        }
        for text in ["The password is hunter2hunter2 now", "api key: hunter2hunter2", "Bearer hunter2hunter2"] {
            assert_eq!([found(text, false, Certain), found(text, false, Likely)], [None, Some("hunter2hunter2")]);
        }
        assert_eq!([found(code, false, Likely), found(code, false, Possible)], [None, Some(code)]);
    }

    #[test]
    fn a_credential_in_a_request_is_found_wherever_it_was_typed() {
        for (name, text, key) in [
            ("x-functions-key", "Zk3x9Q7b2Lm5/AaBb+Ee==", "Zk3x9Q7b2Lm5/AaBb+Ee=="),
            ("Cookie", "session=abcde; row={{ row.id }}", "abcde"),
            ("", r#"{ "user": "ann", "password": "Summer2024!" }"#, "Summer2024!"),
            ("", "password=Summer2024!&user=ann", "Summer2024!"),
            ("", r#"headers.set("Authorization", "Bearer qwErtyUiopAsdfghJkl")"#, "qwErtyUiopAsdfghJkl"),
            ("", r#"const apiKey = "abcdefghijklmnop";"#, "abcdefghijklmnop"),
            ("", r#""a\nsk-proj-B2c3D4e5F6g7H8i9J0""#, "sk-proj-B2c3D4e5F6g7H8i9J0"),
            ("", "https://example.com/?appid=8f3a9c1e7b4d4e8a9c21&q=1", "8f3a9c1e7b4d4e8a9c21"),
        ] {
            let found = find(text, Spot { is_sent: true, name, ..Spot::default() }, Likely);
            assert!(!found.is_empty() && found.into_iter().all(|range| &text[range] == key), "{text}");
        }
    }

    #[test]
    fn ordinary_prompts_addresses_and_code_are_left_alone() {
        for text in [
            "https://news.example.com/sk-telecom-launches-a-new-service-in-2027",
            "Is the password reset link broken? Give the key facts and a basic description.",
            "const token = utf8ToBase64url(row.text); const key = row.q1a2b3c4;",
            "https://example.com/?token={{ secrets.crm }}&key=customer_id",
            "{ Authorization: `Bearer ${secrets.crm2go}`, 'api-key': secrets.crm }",
            "Q1_2024_revenue_by_region_and_product_2025_final",
        ] {
            assert_eq!(found(text, true, Possible), None, "{text}");
        }
    }
}
