//! A page as its reader sees it. Tags are read as a stream, so no depth of nesting costs anything.

use std::cell::RefCell;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};

/// The readable text of `html`: a line for each block, tabs between table cells, and no scripts or styles.
pub fn html_to_text(html: &str) -> String {
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Sink::default(), Default::default());
    // It pauses only for a sink that asks it to.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    crate::tidy(&tokenizer.sink.0.borrow().text)
}

#[derive(Default)]
struct Sink(RefCell<Page>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        match token {
            Token::TagToken(tag) => return self.0.borrow_mut().tag(&tag),
            Token::CharacterTokens(text) => self.0.borrow_mut().characters(&text),
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[derive(Default)]
struct Page {
    text: String,
    /// How many open elements hide what is in them.
    hidden: usize,
    /// How many open elements keep their spacing.
    preformatted: usize,
}

impl Page {
    fn tag(&mut self, tag: &Tag) -> TokenSinkResult<()> {
        let opens = tag.kind == TagKind::StartTag;
        let nest = |depth: &mut usize| *depth = if opens { *depth + 1 } else { depth.saturating_sub(1) };
        match &*tag.name {
            "script" | "style" | "noscript" | "iframe" | "template" | "svg" if !tag.self_closing => {
                nest(&mut self.hidden);
                if opens && !matches!(&*tag.name, "template" | "svg") {
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            _ if self.hidden > 0 => {}
            "pre" => {
                nest(&mut self.preformatted);
                self.end_line();
            }
            "br" => self.text.push('\n'),
            "td" | "th" if !opens => self.text.push('\t'),
            "td" | "th" if !self.text.ends_with(['\n', '\t']) => self.text.push('\t'),
            "li" if opens => {
                self.end_line();
                self.text.push_str("- ");
            }
            "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "title" | "table" | "blockquote" => {
                self.text.push_str("\n\n")
            }
            "div" | "tr" | "ul" | "ol" | "dt" | "dd" | "hr" | "section" | "article" | "header" | "footer" | "nav"
            | "main" | "aside" | "address" | "caption" | "figcaption" | "form" | "option" | "summary" => {
                self.end_line()
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }

    fn characters(&mut self, text: &str) {
        for character in text.chars().filter(|_| self.hidden == 0) {
            if !character.is_whitespace() || self.preformatted > 0 {
                self.text.push(character);
            } else if !self.text.ends_with(char::is_whitespace) {
                self.text.push(' ');
            }
        }
    }

    fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_what_its_reader_sees() {
        let html = "<title>Menu</title><style>p { top: 0 }</style><script>if (a<b) x('<p>')</script>\
            <h1>Fish &amp;\n  <b>chips</b></h1><ul><li>Cod<li>Hake</ul>\
            <table><tr><th>Size<th>Price<tr><td>Large</td><td>&pound;9</td></table><pre>a\n  b</pre>";
        assert_eq!(html_to_text(html), "Menu\n\nFish & chips\n\n- Cod\n- Hake\n\nSize\tPrice\nLarge\t£9\n\na\n  b");
    }

    #[test]
    fn any_depth_of_nesting_is_read() {
        assert_eq!(html_to_text(&format!("{}deep", "<div><b>".repeat(100_000))), "deep");
    }
}
