//! What a spreadsheet user writes and no function can do, spelled out as minijinja.

use minijinja::machinery::{Span, Token};

use super::attempt::{BEGIN, END};
use super::functions;

/// A call, where its name began in the output, and where each argument did.
struct Call {
    name: String,
    start: usize,
    arguments: Vec<usize>,
}

/// `source` without `TRUE`, `FALSE`, names such as `Round`, the calls that must not work out all their arguments, and those
/// that need the run's clock.
pub fn expand(source: &str, tokens: &[(Token, Span)]) -> String {
    let (mut out, mut copied, mut open) = (String::new(), 0, Vec::<Option<Call>>::new());
    let mut last_name = None;
    for (position, (token, span)) in tokens.iter().enumerate() {
        out += &source[copied..span.end_offset as usize];
        copied = span.end_offset as usize;
        let is_member = position > 0 && matches!(tokens[position - 1].0, Token::Dot);
        match (token, last_name.take()) {
            (Token::Ident(name), _) if !is_member => {
                let start = out.len() - name.len();
                let is_called = matches!(tokens.get(position + 1), Some((Token::ParenOpen, _)));
                if matches!(*name, "TRUE" | "FALSE") {
                    out[start..].make_ascii_lowercase();
                } else if is_called
                    && name.contains(char::is_uppercase)
                    && functions().any(|function| function.name().eq_ignore_ascii_case(name))
                {
                    out[start..].make_ascii_uppercase();
                }
                last_name = Some((name.to_uppercase(), start)).filter(|_| *name != "if");
            }
            (Token::ParenOpen, Some((name, start))) => {
                open.push(Some(Call { name, start, arguments: vec![out.len()] }))
            }
            (Token::ParenOpen | Token::BracketOpen | Token::BraceOpen, _) => open.push(None),
            (Token::Comma, _) => open.last_mut().into_iter().flatten().for_each(|call| call.arguments.push(out.len())),
            (Token::ParenClose | Token::BracketClose | Token::BraceClose, _) => {
                let Some(Call { name, start, arguments }) = open.pop().flatten() else { continue };
                let ends = arguments[1..].iter().copied().chain([out.len()]);
                let arguments: Vec<&str> = arguments.iter().zip(ends).map(|(&from, to)| &out[from..to - 1]).collect();
                if let Some(spelled) = spelled_out(&name, &arguments) {
                    out.replace_range(start.., &spelled);
                }
            }
            _ => {}
        }
    }
    out + &source[copied..]
}

fn spelled_out(name: &str, arguments: &[&str]) -> Option<String> {
    Some(match (name, arguments) {
        ("IF", [_, _] | [_, _, _]) | ("IFS", [_, _, ..]) => {
            let (cases, otherwise) = arguments.as_chunks();
            let cases: String = cases.iter().map(|[test, value]| format!("({value}) if AND({test}) else ")).collect();
            format!("({cases}({}))", otherwise.first().unwrap_or(&"none"))
        }
        ("IFERROR", [value, otherwise]) => format!("({END}({BEGIN}(), ({value})) or [({otherwise})])[0]"),
        ("TODAY", [nothing]) if nothing.trim().is_empty() => "now.date".to_owned(),
        ("NOW", [nothing]) if nothing.trim().is_empty() => "(now.date ~ ' ' ~ now.time)".to_owned(),
        _ => return None,
    })
}
