//! What a template may name. The same tree finds mistakes before a run and feeds the editor's
//! completion.

use std::collections::HashMap;

use indexmap::IndexMap;
use minijinja::machinery::{Instruction, Instructions};
use rowmill_table::{Table, find_name};
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use super::functions::check_call;
use super::guard::has;
use super::values::CLOCK_FIELDS;
use crate::error::unknown;
use crate::kind::Inputs;

/// Something that a template can name: `expression` goes between `{{` and `}}`, and a chip shows `label`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Variable {
    pub expression: String,
    pub label: String,
    pub group: String,
    pub description: String,
}

#[derive(Debug, Clone)]
enum Name {
    /// A value that is not looked into before the run.
    Leaf,
    Row(Vec<String>),
    Rows(Vec<String>),
    /// Named things, and what one of them is called.
    Group(&'static str, IndexMap<String, Name>),
}

#[derive(Debug, Clone)]
pub struct Names(IndexMap<&'static str, Name>);

impl Names {
    /// The names for a template that is rendered for each row, or else once for the whole table.
    pub fn new(inputs: &Inputs, variables: &Map<String, Value>, per_row: bool) -> Names {
        let columns = |table: &Table| table.names().map(str::to_owned).collect::<Vec<_>>();
        let leaves = |names: &mut dyn Iterator<Item = &str>| names.map(|name| (name.to_owned(), Name::Leaf)).collect();
        let main = inputs.main();
        let mut outputs = IndexMap::<String, Name>::new();
        let reachable = inputs.only_rows().chain(per_row.then_some(&main));
        for heading in reachable.flat_map(Table::columns).map(|column| column.heading()) {
            if let Name::Group(_, fields) =
                outputs.entry(heading.origin.clone()).or_insert(Name::Group("field", IndexMap::new()))
            {
                fields.insert(heading.field.clone(), Name::Leaf);
            }
        }
        let lookups = inputs.lookups().map(|(node, table)| (node.to_string(), Name::Rows(columns(table)))).collect();
        let mut names = match per_row {
            true => IndexMap::from([("row", Name::Row(columns(&main))), ("rowIndex", Name::Leaf)]),
            false => IndexMap::from([("rows", Name::Rows(columns(&main)))]),
        };
        names.extend([
            ("numRows", Name::Leaf),
            ("lookups", Name::Group("table wired to the lookups port called", lookups)),
            (
                "outputs",
                Name::Group("node before this one, with a value for this row or with only one row, called", outputs),
            ),
            (
                "variables",
                Name::Group(
                    "variable",
                    leaves(&mut variables.keys().map(String::as_str).chain(inputs.variables().flat_map(Table::names))),
                ),
            ),
            ("now", Name::Group("part of the time called", leaves(&mut CLOCK_FIELDS.iter().map(|(name, _)| *name)))),
        ]);
        names.extend(inputs.ctx().map(|payload| ("ctx", Name::Row(columns(payload)))));
        Names(names)
    }

    /// Follows each name in a compiled template as far as it is spelled out, and returns those used.
    pub(super) fn check<'a>(&self, instructions: &Instructions<'a>) -> Result<Vec<&'a str>, String> {
        let code: Vec<_> = (0..).map_while(|position| instructions.get(position)).collect();
        let mut locals = HashMap::<&str, Name>::new();
        let mut loop_item = None;
        let mut used = Vec::new();
        for (position, instruction) in code.iter().enumerate() {
            match instruction {
                Instruction::StoreLocal(name) => drop(locals.insert(name, loop_item.take().unwrap_or(Name::Leaf))),
                Instruction::Lookup(name) => {
                    used.push(*name);
                    let found = locals.get(name).or_else(|| self.0.get(name));
                    let Some(found) = found.or(matches!(*name, "loop" | "caller").then_some(&Name::Leaf)) else {
                        return Err(self.explain_unknown(name));
                    };
                    if let (Name::Rows(columns), rest) = follow(found.clone(), &code[position + 1..])?
                        && let Some([Instruction::PushLoop(_), ..]) = follow_filters(&columns, rest)?
                    {
                        loop_item = Some(Name::Row(columns));
                    }
                }
                Instruction::CallFunction(name, arguments) if !locals.contains_key(name) => {
                    check_call(name, *arguments)?
                }
                Instruction::ApplyFilter(name, ..) if !has("filter", name) => {
                    return Err(format!("There is no filter \"{name}\"."));
                }
                Instruction::PerformTest(name, ..) if !has("test", name) => {
                    return Err(format!("There is no test \"{name}\"."));
                }
                _ => {}
            }
        }
        Ok(used)
    }

    fn explain_unknown(&self, name: &str) -> String {
        match (name, self.0.get("row")) {
            ("row" | "rowIndex", _) => {
                format!("This is worked out once for the whole table, so there is no \"{name}\". Use rows.")
            }
            ("rows", _) => {
                "This is worked out for each row, so there is no \"rows\". Use row, or wire the table to lookups too."
                    .to_owned()
            }
            ("ctx", _) => "ctx holds what a trigger was given, and this workflow has no trigger.".to_owned(),
            (_, Some(Name::Row(columns))) if columns.iter().any(|column| column.eq_ignore_ascii_case(name)) => {
                format!("For the column \"{name}\", write {}.", member("row", name))
            }
            _ => unknown("name", name, self.0.keys().copied()),
        }
    }

    pub fn variables(&self) -> Vec<Variable> {
        let variable = |expression: String, label: &str, group: &str, description: &str| Variable {
            expression,
            label: label.to_owned(),
            group: group.to_owned(),
            description: description.to_owned(),
        };
        let members = |root: &'static str, group: &'static str, description: &'static str| {
            let names: Vec<&String> = match self.0.get(root) {
                Some(Name::Row(columns)) => columns.iter().collect(),
                Some(Name::Group(_, members)) => members.keys().collect(),
                _ => Vec::new(),
            };
            names.into_iter().map(move |name| variable(member(root, name), name, group, description))
        };
        let others = [
            ("row", "whole row", "Every cell of this row, as JSON"),
            ("rows", "all rows", "The whole table, as JSON"),
            ("rowIndex", "row index", "This row's position, from 0"),
            ("numRows", "number of rows", "The table's length"),
            ("now.date", "today", "The day on which the run starts"),
            ("now", "now", "The moment at which the run starts"),
        ];
        let others =
            others.into_iter().filter(|(name, ..)| self.0.contains_key(name.split('.').next().unwrap_or(name)));
        members("row", "Columns", "This row's cell")
            .chain(members("lookups", "Lookups", "The whole lookup table, as JSON"))
            .chain(members("ctx", "Inputs", "An input of the trigger"))
            .chain(members("variables", "Variables", "A variable of the workflow"))
            .chain(others.map(|(name, label, description)| variable(name.to_owned(), label, "More", description)))
            .collect()
    }
}

/// Applies the `.field` and `["field"]` at the start of `code` to `name`. Returns what they lead to,
/// and the code after them.
fn follow<'a, 'b>(
    mut name: Name,
    mut code: &'a [&'a Instruction<'b>],
) -> Result<(Name, &'a [&'a Instruction<'b>]), String> {
    loop {
        let (key, rest) = match code {
            [Instruction::GetAttr(key), rest @ ..] => (Some(*key), rest),
            [Instruction::LoadConst(key), Instruction::GetItem, rest @ ..] => (key.as_str(), rest),
            _ => return Ok((name, code)),
        };
        name = match (name, key) {
            (Name::Row(columns), Some(key)) => match find_name(columns.iter().map(String::as_str), key) {
                Some(_) => Name::Leaf,
                None => return Err(unknown("column", key, columns.iter().map(String::as_str))),
            },
            (Name::Rows(columns), None) => Name::Row(columns),
            (Name::Rows(_), Some(key)) => {
                return Err(format!(
                    "A table has no \"{key}\" of its own. Loop over its rows, or take the first with [0]."
                ));
            }
            (Name::Group(noun, members), Some(key)) => {
                members.get(key).cloned().ok_or_else(|| unknown(noun, key, members.keys().map(String::as_str)))?
            }
            _ => Name::Leaf,
        };
        code = rest;
    }
}

/// Checks the columns that filters such as `sort(attribute="x")` name, for as long as they still give
/// rows. Returns the code after them, or None once something else comes of the rows.
fn follow_filters<'a, 'b>(
    columns: &[String],
    mut code: &'a [&'a Instruction<'b>],
) -> Result<Option<&'a [&'a Instruction<'b>]>, String> {
    loop {
        let constants: Vec<_> = code
            .iter()
            .map_while(|step| if let Instruction::LoadConst(value) = step { Some(value) } else { None })
            .collect();
        let [Instruction::ApplyFilter(filter, ..), rest @ ..] = &code[constants.len()..] else { return Ok(Some(code)) };
        let attribute = match *filter {
            "selectattr" | "rejectattr" | "groupby" => constants.first().map(|value| (*value).clone()),
            _ => constants.last().and_then(|arguments| arguments.get_attr("attribute").ok()),
        };
        let mut named = attribute
            .iter()
            .filter_map(|attribute| attribute.as_str())
            .flat_map(|names| names.split(','))
            .filter_map(|name| name.trim().split('.').next());
        if let Some(name) = named.find(|name| find_name(columns.iter().map(String::as_str), name).is_none()) {
            return Err(unknown("column", name, columns.iter().map(String::as_str)));
        } else if !["selectattr", "rejectattr", "sort", "unique", "reverse", "list"].contains(filter) {
            return Ok(None);
        }
        code = rest;
    }
}

/// `root.name`, or `root["name"]` where the name needs quoting.
pub fn member(root: &str, name: &str) -> String {
    let is_plain =
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && name.starts_with(|c: char| !c.is_ascii_digit());
    if is_plain { format!("{root}.{name}") } else { format!("{root}[{}]", Value::from(name)) }
}
