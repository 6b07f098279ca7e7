use std::cell::RefCell;
use std::rc::Rc;

use minijinja::{Error, Value};
use regex::Regex;

use super::{Arguments, Function, Outcome, dates, function, numbers};
use crate::template::values::display;

const MAX_BYTES: usize = 100_000_000;

pub const FUNCTIONS: &[Function] = &[
    function("LEFT(text, count)", "The first characters.", (r#"LEFT("Zoë Ltd", 3)"#, "Zoë"), |a| {
        Ok(a.text(0)?.chars().take(a.count(1)?).collect::<String>().into())
    }),
    function("RIGHT(text, count)", "The last characters.", (r#"RIGHT("INV-0042", 4)"#, "0042"), |a| {
        let text = a.text(0)?;
        Ok(text.chars().skip(text.chars().count().saturating_sub(a.count(1)?)).collect::<String>().into())
    }),
    function(
        "MID(text, start, count)",
        "Characters from a position, counted from 1.",
        (r#"MID("INV-0042", 5, 2)"#, "00"),
        |a| Ok(a.text(0)?.chars().skip(a.count(1)?.saturating_sub(1)).take(a.count(2)?).collect::<String>().into()),
    ),
    function("LEN(text)", "How many characters it has.", (r#"LEN("Zoë")"#, "3"), |a| {
        Ok(a.text(0)?.chars().count().into())
    }),
    function("UPPER(text)", "In capitals.", (r#"UPPER("Zoë")"#, "ZOË"), |a| Ok(a.text(0)?.to_uppercase().into())),
    function("LOWER(text)", "In small letters.", (r#"LOWER("Zoë")"#, "zoë"), |a| {
        Ok(a.text(0)?.to_lowercase().into())
    }),
    function("PROPER(text)", "With a capital to each word.", (r#"PROPER("ada LOVELACE")"#, "Ada Lovelace"), |a| {
        Ok(minijinja::filters::title(a.text(0)?.into()).into())
    }),
    function(
        "TRIM(text)",
        "Without spaces at its ends, and with one between words.",
        (r#"TRIM(" a   b ")"#, "a b"),
        |a| Ok(a.text(0)?.split_whitespace().collect::<Vec<_>>().join(" ").into()),
    ),
    function(
        "SUBSTITUTE(text, old, new)",
        "With every old replaced by new.",
        (r#"SUBSTITUTE("1-2-3", "-", "/")"#, "1/2/3"),
        |a| {
            let (text, old, new) = (a.text(0)?, a.text(1)?, a.text(2)?);
            within_limit(a, text.matches(&old).count().saturating_mul(new.len()))?;
            Ok(if old.is_empty() { text } else { text.replace(&old, &new) }.into())
        },
    ),
    function(
        "REPLACE(text, start, count, new)",
        "With the characters from a position replaced.",
        (r#"REPLACE("INV-0042", 1, 3, "No")"#, "No-0042"),
        |a| {
            let (text, before) = (a.text(0)?, a.count(1)?.saturating_sub(1));
            let after = text.chars().skip(before.saturating_add(a.count(2)?));
            Ok(text.chars().take(before).chain(a.text(3)?.chars()).chain(after).collect::<String>().into())
        },
    ),
    function("REPT(text, count)", "Repeated.", (r#"REPT("*", 3)"#, "***"), |a| {
        within_limit(a, a.text(0)?.len().saturating_mul(a.count(1)?))?;
        Ok(a.text(0)?.repeat(a.count(1)?).into())
    }),
    function("CONCAT(text, …)", "The texts, one after another.", (r#"CONCAT("No. ", 7)"#, "No. 7"), |a| {
        join(a, "", 0)
    }),
    function("CONCATENATE(text, …)", "The same.", (r#"CONCATENATE("a", "b")"#, "ab"), |a| join(a, "", 0)),
    function(
        "TEXTSPLIT(text, separator)",
        "A list of the parts between the separators. [0] after it takes the first.",
        (r#"TEXTSPLIT("a, b, c", ",")[1]"#, "b"),
        |a| {
            a.filled(0)?;
            let (text, separator) = (a.text(0)?, a.text(1)?);
            within_limit(a, text.matches(&separator).count().saturating_mul(size_of::<Value>()))?;
            Ok(text.split(&separator).map(str::trim).collect())
        },
    ),
    function(
        "TEXTJOIN(separator, text, …)",
        "The texts or lists that are not empty, with a separator between.",
        (r#"TEXTJOIN(", ", "a", "", ["b", "c"])"#, "a, b, c"),
        |a| join(a, &a.text(0)?, 1),
    ),
    function(
        "CONTAINS(text, part)",
        "Whether it holds the part, in any letter case.",
        (r#"CONTAINS("Refund me", "REFUND")"#, "true"),
        |a| Ok(a.text(0)?.to_lowercase().contains(&a.text(1)?.to_lowercase()).into()),
    ),
    function(
        "FIND(part, text)",
        "Where the part starts, counted from 1, or null.",
        (r#"FIND("@", "zoë@example.com")"#, "4"),
        |a| Ok(position(&a.text(0)?, &a.text(1)?)),
    ),
    function("SEARCH(part, text)", "The same, in any letter case.", (r#"SEARCH("LTD", "Acme Ltd")"#, "6"), |a| {
        Ok(position(&a.text(0)?.to_lowercase(), &a.text(1)?.to_lowercase()))
    }),
    function(
        "TEXTBEFORE(text, mark)",
        "What stands before the first mark, or null.",
        (r#"TEXTBEFORE("ada@example.com", "@")"#, "ada"),
        |a| Ok(a.text(0)?.split_once(&a.text(1)?).map(|(before, _)| before).into()),
    ),
    function(
        "TEXTAFTER(text, mark)",
        "What stands after the first mark, or null.",
        (r#"TEXTAFTER("ada@example.com", "@")"#, "example.com"),
        |a| Ok(a.text(0)?.split_once(&a.text(1)?).map(|(_, after)| after).into()),
    ),
    function(
        "REGEXTEST(text, pattern)",
        "Whether a regular expression matches.",
        (r#"REGEXTEST("No. 42", "[0-9]+")"#, "true"),
        |a| Ok(pattern(a)?.is_match(&a.text(0)?).into()),
    ),
    function(
        "REGEXEXTRACT(text, pattern)",
        "The first match, or its first group, or null.",
        (r##"REGEXEXTRACT("Order #4471", "#([0-9]+)")"##, "4471"),
        |a| {
            Ok(pattern(a)?
                .captures(&a.text(0)?)
                .and_then(|found| found.get(1).or(found.get(0)))
                .map(|found| found.as_str())
                .into())
        },
    ),
    function(
        "REGEXREPLACE(text, pattern, new)",
        "With every match replaced. $1 is its first group.",
        (r#"REGEXREPLACE("(020) 7946", "[^0-9]", "")"#, "0207946"),
        |a| {
            let (text, pattern, new) = (a.text(0)?, pattern(a)?, a.text(2)?);
            within_limit(
                a,
                pattern
                    .find_iter(&text)
                    .count()
                    .saturating_mul(new.len())
                    .saturating_add(text.len().saturating_mul(new.matches('$').count())),
            )?;
            Ok(pattern.replace_all(&text, new).into_owned().into())
        },
    ),
    function(
        "TEXT(value, format)",
        r##"A number as "0.00", "#,##0", "0%" or "00000", or a date as "dd/mm/yyyy" or "d mmm yy hh:mm"."##,
        (r##"TEXT(1234.5, "#,##0.00")"##, "1,234.50"),
        |a| {
            let format = a.text(1)?;
            Ok(if format.contains(['0', '#']) {
                numbers::formatted(a.number(0)?, &format)
                    .ok_or_else(|| a.refuse(format!("does not know the format \"{format}\"")))?
            } else {
                dates::formatted(a.moment(0)?, &format)
            }
            .into())
        },
    ),
];

fn position(part: &str, text: &str) -> Value {
    text.find(part).map(|at| text[..at].chars().count() + 1).into()
}

fn within_limit(a: &Arguments, bytes: usize) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        Err(a.refuse(format!("would make more than the limit of {} MB", MAX_BYTES / 1_000_000)))
    } else {
        Ok(())
    }
}

fn join(a: &Arguments, separator: &str, first: usize) -> Outcome {
    let mut joined = String::new();
    for (position, value) in a.spread(first).enumerate() {
        let (separator, text) = (if position > 0 { separator } else { "" }, display(&value)?);
        within_limit(a, joined.len() + separator.len() + text.len())?;
        joined.extend([separator, &text]);
    }
    Ok(joined.into())
}

/// The second argument, compiled. Row after row uses the same few patterns, so the latest are kept.
fn pattern(a: &Arguments) -> Result<Rc<Regex>, Error> {
    const KEPT: usize = 8;
    thread_local!(static RECENT: RefCell<Vec<Rc<Regex>>> = const { RefCell::new(Vec::new()) });
    let source = a.text(1)?;
    RECENT.with_borrow_mut(|recent| {
        if let Some(known) = recent.iter().find(|known| known.as_str() == source) {
            return Ok(known.clone());
        }
        recent.truncate(KEPT - 1);
        recent.insert(
            0,
            Regex::new(&source).map(Rc::new).map_err(|_| a.refuse(format!("cannot read the pattern \"{source}\"")))?,
        );
        Ok(recent[0].clone())
    })
}
