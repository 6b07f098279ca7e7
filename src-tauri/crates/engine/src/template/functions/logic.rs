use minijinja::machinery::{Span, Token};

use super::{Function, function};
use crate::template::guard::{is_empty, truth};

pub const FUNCTIONS: &[Function] = &[
    function(
        "IF(condition, then, [otherwise])",
        "One value or the other. Only the one that is chosen is worked out.",
        (r#"IF(0 == 0, "none", 1 / 0)"#, "none"),
        |a| Err(a.refuse("takes two or three arguments")),
    ),
    function("AND(condition, …)", "Whether all are true.", ("AND(1 < 2, 2 < 1)", "false"), |a| {
        a.values
            .iter()
            .try_fold(true, |all, value| Ok(truth(value)? && all))
            .map(Into::into)
            .map_err(|cause: String| a.refuse(cause))
    }),
    function("OR(condition, …)", "Whether any is true.", ("OR(1 < 2, 2 < 1)", "true"), |a| {
        a.values
            .iter()
            .try_fold(false, |any, value| Ok(truth(value)? || any))
            .map(Into::into)
            .map_err(|cause: String| a.refuse(cause))
    }),
    function("NOT(condition)", "Whether it is not true.", ("NOT(1 < 2)", "false"), |a| {
        truth(&a.values[0]).map(|is_true| (!is_true).into()).map_err(|cause| a.refuse(cause))
    }),
    function("ISBLANK(value)", "Whether it is null, or text with nothing in it.", (r#"ISBLANK(" ")"#, "true"), |a| {
        Ok(is_empty(&a.values[0]).into())
    }),
    function("COALESCE(value, …)", "The first that is not blank.", (r#"COALESCE(none, "", "n/a")"#, "n/a"), |a| {
        Ok(a.values.iter().find(|value| !is_empty(value)).cloned().into())
    }),
];

/// A call of IF, or some other pair of brackets, that is open at a point in the source.
struct Open {
    /// For IF, where its name began in the output, and where each argument did.
    call: Option<(usize, Vec<usize>)>,
}

/// `source` with the two calls that cannot be functions spelled out: `IF(a, b, c)`, which must not work
/// out both values, and `TODAY()`, which needs the run's clock.
pub fn expand(source: &str, tokens: &[(Token, Span)]) -> String {
    let (mut out, mut copied, mut open) = (String::new(), 0, Vec::<Open>::new());
    for (position, (token, span)) in tokens.iter().enumerate() {
        let earlier = |back: usize| position.checked_sub(back).map(|at| &tokens[at].0);
        let follows_name = |back: usize, names: [&str; 2]| {
            matches!(earlier(back), Some(Token::Ident(name)) if names.contains(name))
                && !matches!(earlier(back + 1), Some(Token::Dot))
        };
        out += &source[copied..span.end_offset as usize];
        copied = span.end_offset as usize;
        match token {
            Token::ParenOpen if follows_name(1, ["IF"; 2]) => {
                open.push(Open { call: out.rfind("IF").map(|start| (start, vec![out.len()])) })
            }
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => open.push(Open { call: None }),
            Token::Comma => open
                .last_mut()
                .and_then(|open| open.call.as_mut())
                .into_iter()
                .for_each(|(_, starts)| starts.push(out.len())),
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                match open.pop().and_then(|open| open.call) {
                    Some((name, starts)) if (2..=3).contains(&starts.len()) => {
                        let ends = starts[1..].iter().copied().chain([out.len()]);
                        let parts: Vec<&str> =
                            starts.iter().zip(ends).map(|(&start, end)| &out[start..end - 1]).collect();
                        let spelled =
                            format!("(({}) if AND({}) else ({}))", parts[1], parts[0], parts.get(2).unwrap_or(&"none"));
                        out.replace_range(name.., &spelled);
                    }
                    _ if matches!(earlier(1), Some(Token::ParenOpen)) && follows_name(2, ["TODAY", "today"]) => {
                        let name = out.trim_end_matches([' ', '(', ')']).len() - "TODAY".len();
                        out.replace_range(name.., "now.date");
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    out + &source[copied..]
}
