//! Cutting a document's text into passages.

use rowmill_document::DocumentKind;
use text_splitter::TextSplitter;

use super::keywords::MARK;

/// With its headings, about as much as the built-in model reads at once.
const PASSAGE_CHARS: usize = 800;
pub const THEN: &str = " › ";
/// A longer line is text, whatever it starts with.
const HEADING_CHARS: usize = 120;
/// A shorter line was broken on purpose.
const WRAPPED_BYTES: usize = 60;

#[derive(Debug, PartialEq)]
pub struct Piece {
    /// The headings above it, without the document's title.
    pub section: String,
    pub text: String,
    /// What is embedded and so found by meaning: the title, the headings and the text.
    pub in_context: String,
}

/// No passage runs across a Markdown heading, so an edit to one section leaves the others' passages as they were.
pub fn cut(text: &str, kind: DocumentKind) -> Vec<Piece> {
    let text = text.replace("\r\n", "\n").replace(['\0', MARK], " ");
    let parts = if kind == DocumentKind::Markdown { sections(&text) } else { vec![(Vec::new(), text.as_str())] };
    let titles = Vec::from_iter(parts.iter().filter_map(|(headings, _)| headings.first()));
    let has_title = titles.iter().all(|title| *title == titles[0]);
    let splitter = TextSplitter::new(PASSAGE_CHARS);
    let mut pieces = Vec::new();
    for (headings, body) in &parts {
        let section = headings[usize::from(has_title && headings.len() > 1)..].join(THEN);
        let is_wrapped = matches!(kind, DocumentKind::Markdown | DocumentKind::Text | DocumentKind::Pdf);
        let body = if is_wrapped { unwrapped(body) } else { (*body).to_owned() };
        pieces.extend(splitter.chunks(&body).map(|text| Piece {
            section: section.clone(),
            text: text.to_owned(),
            in_context: [headings.as_slice(), &[text]].concat().join("\n"),
        }));
    }
    pieces
}

/// Joins the lines of a paragraph that were broken only to fit a page, where a passage would otherwise end.
fn unwrapped(text: &str) -> String {
    let (mut joined, mut lines) = (String::with_capacity(text.len()), text.split('\n').peekable());
    while let Some(line) = lines.next() {
        let next = lines.peek().copied().unwrap_or_default();
        let is_prose = line.len() >= WRAPPED_BYTES && ![line, next].iter().any(|line| line.contains(['\t', '|']));
        let is_unfinished = line.ends_with(|last: char| last.is_alphanumeric() || last == ',');
        let goes_on = next.starts_with(|first: char| first.is_lowercase() || is_unfinished && first.is_alphabetic());
        joined.extend([line, if is_prose && goes_on { " " } else { "\n" }]);
    }
    joined
}

/// Each stretch of text, with the headings above it. A heading with nothing beneath it is its own text.
fn sections(markdown: &str) -> Vec<(Vec<&str>, &str)> {
    let (mut sections, mut above) = (Vec::new(), Vec::<(usize, &str)>::new());
    let mut close = |above: &[(usize, _)], body, next_level| {
        let is_blank = str::trim(body).is_empty();
        let alone = above.last().filter(|(level, _)| is_blank && next_level <= *level);
        sections.push((above.iter().map(|(_, words)| *words).collect(), alone.map_or(body, |(_, words)| *words)));
    };
    let (mut start, mut at, mut in_code) = (0, 0, false);
    for line in markdown.split_inclusive('\n') {
        in_code ^= line.starts_with("```") || line.starts_with("~~~");
        if let Some((level, words)) = heading(line).filter(|_| !in_code) {
            close(&above, &markdown[start..at], level);
            above.retain(|(higher, _)| *higher < level);
            above.push((level, words));
            start = at + line.len();
        }
        at += line.len();
    }
    close(&above, &markdown[start..], 0);
    sections
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('#');
    let (level, words) = (line.len() - rest.len(), rest.strip_prefix(' ')?.trim());
    ((1..=6).contains(&level) && (1..=HEADING_CHARS).contains(&words.chars().count())).then_some((level, words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_names_the_headings_above_it_and_code_has_none() {
        let text = "# Leave\nAll staff.\n## Sick\n### Pay\nIn full.\n```\n# no heading\n```\n## Other\nAsk.";
        let pieces = cut(text, DocumentKind::Markdown);
        assert_eq!(Vec::from_iter(pieces.iter().map(|piece| &piece.section)), ["Leave", "Sick › Pay", "Other"]);
        assert_eq!(pieces[1].in_context, "Leave\nSick\nPay\nIn full.\n```\n# no heading\n```");
    }

    #[test]
    fn a_wrapped_sentence_is_joined_and_a_list_is_not() {
        let long = "Requests are made in the staff portal, well ahead of the leave";
        let pieces = cut(&format!("{long}\nitself.\n- {long}\n- Sick days\nare apart"), DocumentKind::Pdf);
        assert_eq!(pieces[0].text, format!("{long} itself.\n- {long}\n- Sick days\nare apart"));
    }

    #[test]
    fn every_word_is_in_some_passage_and_no_passage_is_too_long() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..40 {
            let words = Vec::from_iter((0..random.usize(1..400)).map(|number| format!("é{number}x")));
            let gaps = [" ", " ", " ", " ", " ", ". ", "\r\n", "\n\n", "\n# ", "\n### ", "\n```\n"];
            let reach = random.usize(1..=gaps.len());
            let text: String = words.iter().flat_map(|word| [gaps[random.usize(..reach)], word]).collect();
            let pieces = cut(&text, DocumentKind::Markdown);
            assert!(pieces.iter().all(|piece| (1..=PASSAGE_CHARS).contains(&piece.text.chars().count())));
            let all: String = pieces.into_iter().map(|piece| piece.in_context).collect();
            assert!(words.iter().all(|word| all.contains(word)), "{text}");
        }
    }
}
