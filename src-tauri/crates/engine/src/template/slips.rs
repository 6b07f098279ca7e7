//! Mistakes that have to be found in a template's tokens, because compiling would hide them.

use minijinja::machinery::Token;

/// The compiler recurses along a chain of operators, and the stack must hold it.
const MAX_OPERATORS: usize = 250;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Text,
    Number,
    Null,
    Operator,
    Link,
    Equals,
    Open,
    Close,
    Comma,
    Name,
    End,
    Other,
}

fn class_of(token: &Token) -> Class {
    use Token::*;
    match token {
        Str(_) | String(_) => Class::Text,
        Int(_) | Int128(_) | Float(_) => Class::Number,
        Ident("none" | "None") => Class::Null,
        Plus | Minus | Mul | Div | FloorDiv | Mod | Pow | Eq | Ne | Lt | Lte | Gt | Gte => Class::Operator,
        Ident("and" | "or" | "not" | "if" | "is" | "in") | Tilde | Pipe | Dot | BracketOpen => Class::Link,
        Assign => Class::Equals,
        ParenOpen => Class::Open,
        ParenClose => Class::Close,
        Comma => Class::Comma,
        Ident(_) => Class::Name,
        VariableEnd | BlockEnd => Class::End,
        _ => Class::Other,
    }
}

/// `rest` is the source from the first character that is no token.
pub fn check_unread(rest: &str) -> Result<(), String> {
    match rest.trim_start().chars().next() {
        Some('&') => Err("To join texts, write ~ and not &. For two conditions, write and.".to_owned()),
        Some('^') => Err("For a power, write ** and not ^.".to_owned()),
        Some(';') => Err("Between arguments, write a comma and not a semicolon.".to_owned()),
        _ => Ok(()),
    }
}

pub fn check<'a>(tokens: impl Iterator<Item = &'a Token<'a>>, is_formula: bool) -> Result<(), String> {
    use Class::*;
    let tokens: Vec<&Token> = tokens.collect();
    if tokens.windows(2).any(|pair| matches!(pair, [Token::Lt, Token::Gt])) {
        return Err("For \"is not equal to\", write != and not <>.".to_owned());
    }
    let mut classes: Vec<Class> = tokens.into_iter().map(class_of).collect();
    let operators =
        |expression: &[Class]| expression.iter().filter(|class| matches!(class, Operator | Link | Open)).count();
    if classes.split(|class| *class == End).any(|expression| operators(expression) > MAX_OPERATORS) {
        return Err(format!(
            "An expression has more than the limit of {MAX_OPERATORS} operations. To test for many values, write x in [a, b, c]."
        ));
    }
    // Excel compares with a single =, which here is sound only in a filter's argument: map(attribute="x").
    let names_an_argument = |before: &[Class]| matches!(before, [.., Open | Comma, Name]);
    if is_formula && (0..classes.len()).any(|at| classes[at] == Equals && !names_an_argument(&classes[..at])) {
        return Err("To compare two things, write == and not =.".to_owned());
    }
    // The compiler works out an operator between two literals by its own rules, before the guard sees it.
    while let Some(at) =
        classes.windows(4).position(|run| matches!(run, [before, Open, Text | Number | Null, Close] if *before != Name))
    {
        classes.splice(at + 1..at + 4, [classes[at + 2]]);
    }
    if let [Open, literal @ (Text | Number | Null), Close, ..] = classes[..] {
        classes.splice(..3, [literal]);
    }
    classes.insert(0, Other);
    let mixes = |run: &[Class]| matches!(*run, [before, a @ (Text | Number | Null), Operator, b @ (Text | Number | Null)] if before != Operator && a != b);
    if classes.windows(4).any(mixes) {
        Err("Text, a number and none cannot be compared or calculated with one another.".to_owned())
    } else {
        Ok(())
    }
}
