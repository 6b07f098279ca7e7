//! A short cut for the commonest formulas, which only compare and calculate with this row's cells.
//!
//! Setting up minijinja's machine for a row takes several times as long as such a formula does. This
//! walks the same instructions and calls the same guarded operators, with each column found once.

use minijinja::machinery::{Instruction, Instructions};
use minijinja::{Error, Value};
use rowmill_table::Column;

use super::guard::{Binary, binary};
use super::values::View;

enum Move<'a> {
    Cell(&'a Column),
    Constant(&'a Value),
    Apply(Binary),
    Not,
    /// Goes to the move at this position if the value on top is as given, and otherwise drops the value.
    JumpIf(bool, usize),
    /// Stands where an instruction was folded into the one before it, so that positions stay the same.
    Nothing,
}

pub struct Direct<'a> {
    view: &'a View,
    moves: Vec<Move<'a>>,
    stack: Vec<Value>,
}

impl<'a> Direct<'a> {
    /// None for a formula that does anything more.
    pub fn new(instructions: &'a Instructions, view: &'a View) -> Option<Direct<'a>> {
        let code: Vec<_> = (0..).map_while(|position| instructions.get(position)).collect();
        let mut moves = Vec::new();
        while moves.len() < code.len() {
            let cell = |name| view.table.column(name).map(Move::Cell);
            let (next, length) = match code[moves.len()..] {
                [Instruction::Lookup("row"), Instruction::GetAttr(name), ..] => (cell(name)?, 2),
                [Instruction::Lookup("row"), Instruction::LoadConst(name), Instruction::GetItem, ..] => {
                    (cell(name.as_str()?)?, 3)
                }
                [Instruction::LoadConst(value), ..] => (Move::Constant(value), 1),
                [Instruction::ApplyFilter(symbol, Some(2), _) | Instruction::PerformTest(symbol, Some(2), _), ..] => {
                    (Move::Apply(binary(symbol)?), 1)
                }
                [Instruction::Not, ..] => (Move::Not, 1),
                [Instruction::JumpIfFalseOrPop(target), ..] => (Move::JumpIf(false, *target as usize), 1),
                [Instruction::JumpIfTrueOrPop(target), ..] => (Move::JumpIf(true, *target as usize), 1),
                _ => return None,
            };
            moves.push(next);
            moves.extend((1..length).map(|_| Move::Nothing));
        }
        Some(Direct { view, moves, stack: Vec::new() })
    }

    pub fn evaluate(&mut self, row: usize) -> Result<Value, Error> {
        let Direct { view, moves, stack } = self;
        stack.clear();
        let mut position = 0;
        while let Some(next) = moves.get(position) {
            position += 1;
            let mut pop = || stack.pop().unwrap_or_default();
            let value = match next {
                Move::Nothing => continue,
                Move::Cell(column) => view.cell(column, row),
                Move::Constant(value) => (*value).clone(),
                Move::Not => (!pop().is_true()).into(),
                Move::Apply(operator) => {
                    let (right, left) = (pop(), pop());
                    operator(&left, &right)?
                }
                Move::JumpIf(wanted, target) => match pop() {
                    value if value.is_true() == *wanted => {
                        position = *target;
                        value
                    }
                    _ => continue,
                },
            };
            stack.push(value);
        }
        Ok(stack.pop().unwrap_or_default())
    }
}
