use super::{Function, function};
use crate::template::guard::{equal, is_empty, truth, typed};

pub const FUNCTIONS: &[Function] = &[
    function(
        "IF(condition, then, [otherwise])",
        "One value or the other. Only the one that is chosen is worked out.",
        (r#"IF(0 == 0, "none", 1 / 0)"#, "none"),
        |a| Err(a.refuse("takes two or three arguments")),
    ),
    function(
        "IFS(condition, value, …)",
        "The value after the first condition that is true. A last value on its own is for when none is.",
        (r#"IFS(7 > 9, "high", 7 > 4, "middle", TRUE, "low")"#, "middle"),
        |a| Err(a.refuse("takes conditions and values in pairs")),
    ),
    function(
        "IFERROR(value, otherwise)",
        "The value, unless it cannot be worked out or is blank.",
        ("IFERROR(1 / 0, 0)", "0"),
        |a| Err(a.refuse("takes two arguments")),
    ),
    function(
        "SWITCH(value, case, result, …)",
        "The result after the first case that equals the value. A last result on its own is for when none does.",
        (r#"SWITCH("M", "S", 1, "M", 2, 0)"#, "2"),
        |a| {
            let (cases, otherwise) = a.values[1..].as_chunks();
            for [case, result] in cases {
                if equal(&a.values[0], case)? == Some(true) {
                    return Ok(result.clone());
                }
            }
            Ok(otherwise.first().cloned().into())
        },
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
    function("ISNUMBER(value)", "Whether it is a number.", (r#"ISNUMBER(SEARCH("x", "Box"))"#, "true"), |a| {
        Ok(typed(&a.values[0]).is_number().into())
    }),
    function("COALESCE(value, …)", "The first that is not blank.", (r#"COALESCE(none, "", "n/a")"#, "n/a"), |a| {
        Ok(a.values.iter().find(|value| !is_empty(value)).cloned().into())
    }),
];
