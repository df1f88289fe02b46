//! Values and conditions as instructions without branches.

use std::collections::BTreeMap;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature, types};
use cranelift_frontend::FunctionBuilder;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::floats;
use crate::model::graph::{Array, Condition, Graph, Node, Operator, Part, Range, Value};
use crate::model::layout::Field;
use crate::model::routine::Word;

/// A set of more runs than this is looked up, if its subject has at most [`LONGEST_SET_TABLE`] words.
const MOST_RUNS: usize = 3;
const LONGEST_SET_TABLE: u128 = 1 << 16;

/// What the code points into, and so must outlive it.
#[derive(Default)]
pub(super) struct Retained {
    tables: IndexSet<Box<[u8]>, FxBuildHasher>,
    arrays: IndexSet<Array, FxBuildHasher>,
    operators: IndexSet<Arc<Operator>, FxBuildHasher>,
}

pub(super) struct Writer<'a, 'b> {
    pub(super) builder: &'a mut FunctionBuilder<'b>,
    graph: &'a Graph,
    fields: &'a [Field],
    key_words: Vec<ir::Value>,
    estimate: ir::Value,
    /// What the blocks that lead to this one have computed, oldest first.
    known: IndexMap<Part, ir::Value, FxBuildHasher>,
    /// What was computed at the start, with the place on the stack where it is kept.
    kept: FxHashMap<Part, ir::StackSlot>,
    retained: Retained,
}

fn table_flags() -> MemFlagsData {
    MemFlagsData::new().with_notrap().with_readonly().with_can_move().with_endianness(ir::Endianness::Little)
}

extern "C" fn apply(operator: &Operator, left: i64, right: i64) -> i64 {
    operator.apply(left, right)
}

impl<'a, 'b> Writer<'a, 'b> {
    pub(super) fn new(
        builder: &'a mut FunctionBuilder<'b>,
        graph: &'a Graph,
        fields: &'a [Field],
        key: ir::Value,
        estimate: ir::Value,
    ) -> Self {
        let word_count = fields.last().map_or(0, |field| field.word as i32 + 1);
        let key_words = (0..word_count)
            .map(|word| builder.ins().load(types::I64, MemFlagsData::trusted(), key, 8 * word))
            .collect();
        let (known, kept, retained) = Default::default();
        Self { builder, graph, fields, key_words, estimate, known, kept, retained }
    }

    pub(super) fn into_retained(self) -> Retained {
        self.retained
    }

    /// Computes `parts` here, and leaves them on the stack for all later blocks.
    pub(super) fn keep(&mut self, parts: &[Part]) {
        let mut kept = FxHashMap::default();
        for &part in parts {
            let computed = match part {
                Part::Value(value) => self.value(value),
                Part::Condition(condition) => self.condition(condition),
            };
            let slot =
                self.builder.create_sized_stack_slot(ir::StackSlotData::new(ir::StackSlotKind::ExplicitSlot, 8, 3));
            self.builder.ins().stack_store(types::I64, computed, slot, 0);
            kept.insert(part, slot);
        }
        self.known.clear();
        self.kept = kept;
    }

    /// A part that need not be computed again.
    fn recall(&mut self, part: Part) -> Option<ir::Value> {
        let width = if matches!(part, Part::Value(_)) { types::I64 } else { types::I8 };
        let load = || Some(self.builder.ins().stack_load(types::I64, width, *self.kept.get(&part)?, 0));
        self.known.get(&part).copied().or_else(load)
    }

    pub(super) fn open_scope(&self) -> usize {
        self.known.len()
    }

    pub(super) fn close_scope(&mut self, scope: usize) {
        self.known.truncate(scope);
    }

    /// Gives the counter of a loop its word, until the scope closes.
    pub(super) fn set_turn(&mut self, turn: Value, word: ir::Value) {
        self.known.insert(Part::Value(turn), word);
    }

    fn constant(&mut self, word: i64) -> ir::Value {
        self.builder.ins().iconst(types::I64, word)
    }

    /// Fields that move by the same distance move together.
    pub(super) fn word(&mut self, word: &Word) -> ir::Value {
        let (mut constant, mut copies, mut pieces) = (word.constant, BTreeMap::<(usize, i64), u64>::new(), Vec::new());
        for &(value, shift) in &word.parts {
            match *self.graph.node(value) {
                Node::Constant(code) => constant |= (code as u64) << shift,
                Node::Field(slot) => {
                    let field = self.fields[slot];
                    *copies.entry((field.word, i64::from(shift) - i64::from(field.shift))).or_default() |=
                        field.mask() << shift;
                }
                _ => {
                    let value = self.value(value);
                    pieces.push(if shift == 0 {
                        value
                    } else {
                        self.builder.ins().ishl_imm_s(value, i64::from(shift))
                    });
                }
            }
        }
        for ((source, distance), mask) in copies {
            let moved = self.builder.ins().rotl_imm_s(self.key_words[source], distance.rem_euclid(64));
            pieces.push(self.builder.ins().band_imm_s(moved, mask as i64));
        }
        let constant = self.constant(constant as i64);
        pieces.into_iter().fold(constant, |word, piece| self.builder.ins().bor(word, piece))
    }

    pub(super) fn value(&mut self, value: Value) -> ir::Value {
        if let Some(known) = self.recall(Part::Value(value)) {
            return known;
        }
        let result = match self.graph.node(value) {
            &Node::Constant(word) => return self.constant(word),
            Node::Estimate => self.estimate,
            Node::Turn { .. } => unreachable!("a turn is used only inside its loop"),
            &Node::Field(slot) => {
                let field = self.fields[slot];
                let shifted = self.builder.ins().ushr_imm_s(self.key_words[field.word], i64::from(field.shift));
                self.builder.ins().band_imm_s(shifted, field.mask() as i64)
            }
            Node::Sum(sum) => {
                let mut total = self.constant(0);
                for &(term, factor) in &sum.terms {
                    let (term, size) = (self.value(term), factor.wrapping_abs());
                    let scaled = if size == 1 { term } else { self.builder.ins().imul_imm_s(term, size) };
                    total = if factor < 0 {
                        self.builder.ins().isub(total, scaled)
                    } else {
                        self.builder.ins().iadd(total, scaled)
                    };
                }
                if sum.offset == 0 { total } else { self.builder.ins().iadd_imm_s(total, sum.offset) }
            }
            Node::Operation(operator, left, right) => self.operation(operator, *left, *right),
            Node::Lookup { index, first, table } => {
                let index = self.value(*index);
                self.lookup(index, *first, table)
            }
            &Node::Select(condition, then, otherwise) => {
                let (otherwise, then, condition) = (self.value(otherwise), self.value(then), self.condition(condition));
                self.builder.ins().select(condition, then, otherwise)
            }
        };
        self.known.insert(Part::Value(value), result);
        result
    }

    fn operation(&mut self, operator: &Operator, left: Value, right: Value) -> ir::Value {
        let (left_range, right_range) = (self.graph.range(left), self.graph.range(right));
        let (left, mut right) = (self.value(left), self.value(right));
        let builder = &mut *self.builder;
        if let Some(word) = floats::operation(builder, operator, [left, right], [left_range, right_range]) {
            return word;
        }
        match operator {
            Operator::Multiply => builder.ins().imul(left, right),
            Operator::Quotient | Operator::Remainder => {
                if right_range.holds(0) {
                    let one = builder.ins().iconst(types::I64, 1);
                    right = builder.ins().select(right, right, one);
                }
                let is_unsigned = left_range.low >= 0 && right_range.low >= 0;
                let quotient =
                    if is_unsigned { builder.ins().udiv(left, right) } else { builder.ins().sdiv(left, right) };
                let multiple = builder.ins().imul(quotient, right);
                if *operator == Operator::Quotient { quotient } else { builder.ins().isub(left, multiple) }
            }
            Operator::Minimum => builder.ins().smin(left, right),
            Operator::Maximum => builder.ins().smax(left, right),
            Operator::Absolute => builder.ins().iabs(left),
            Operator::And => builder.ins().band(left, right),
            Operator::Or => builder.ins().bor(left, right),
            Operator::Xor => builder.ins().bxor(left, right),
            Operator::ShiftLeft => builder.ins().ishl(left, right),
            Operator::ShiftRight => builder.ins().sshr(left, right),
            Operator::Read(array) => self.read(array, left),
            Operator::Unary { .. } | Operator::Binary { .. } | Operator::Compare(_) | Operator::Find(_) => {
                let kept = self.retained.operators.insert_full(Arc::new(operator.clone())).0;
                let operator = self.constant(Arc::as_ptr(&self.retained.operators[kept]) as i64);
                let callee = self.constant(apply as *const () as i64);
                let mut signature = Signature::new(self.builder.func.signature.call_conv);
                signature.params.extend([AbiParam::new(types::I64); 3]);
                signature.returns.push(AbiParam::new(types::I64));
                let signature = self.builder.import_signature(signature);
                let call = self.builder.ins().call_indirect(signature, callee, &[operator, left, right]);
                self.builder.inst_results(call)[0]
            }
        }
    }

    /// The index is cut down to that of the last entry, so none can read outside the array.
    fn read(&mut self, array: &Array, index: ir::Value) -> ir::Value {
        self.retained.arrays.insert(array.clone());
        let (start, last) =
            (self.constant(array.entries().as_ptr() as i64), self.constant(array.spacing.length as i64 - 1));
        let builder = &mut *self.builder;
        let row = builder.ins().umin(index, last);
        let offset = builder.ins().imul_imm_s(row, array.spacing.stride as i64);
        let address = builder.ins().iadd(start, offset);
        let flags = table_flags();
        let entry = match array.spacing.width {
            1 => builder.ins().uload8(types::I64, flags, address, 0),
            2 => builder.ins().uload16(types::I64, flags, address, 0),
            4 => builder.ins().uload32(flags, address, 0),
            _ => builder.ins().load(types::I64, flags, address, 0),
        };
        builder.ins().iadd_imm_s(entry, array.spacing.range.low)
    }

    /// The table is padded to a power of two and the index masked, so no index can read outside it.
    fn lookup(&mut self, index: ir::Value, first: i64, table: &[i64]) -> ir::Value {
        let fits = |width: &usize| table.iter().all(|&entry| entry << (64 - 8 * width) >> (64 - 8 * width) == entry);
        let (width, length) = ([1, 2, 4].into_iter().find(fits).unwrap_or(8), table.len().next_power_of_two());
        let entries = table.iter().chain(std::iter::repeat(&table[0])).take(length);
        let kept = self
            .retained
            .tables
            .insert_full(entries.flat_map(|entry| entry.to_le_bytes().into_iter().take(width)).collect())
            .0;
        let start = self.constant(self.retained.tables[kept].as_ptr() as i64);
        let position = self.builder.ins().iadd_imm_s(index, first.wrapping_neg());
        let position = self.builder.ins().band_imm_s(position, length as i64 - 1);
        let offset = self.builder.ins().ishl_imm_s(position, i64::from(width.trailing_zeros()));
        let address = self.builder.ins().iadd(start, offset);
        let flags = table_flags();
        match width {
            1 => self.builder.ins().sload8(types::I64, flags, address, 0),
            2 => self.builder.ins().sload16(types::I64, flags, address, 0),
            4 => self.builder.ins().sload32(flags, address, 0),
            _ => self.builder.ins().load(types::I64, flags, address, 0),
        }
    }

    pub(super) fn all(&mut self, conditions: &[Condition]) -> ir::Value {
        let flags: Vec<ir::Value> = conditions.iter().map(|&condition| self.condition(condition)).collect();
        let all = flags.into_iter().reduce(|all, flag| self.builder.ins().band(all, flag));
        all.unwrap_or_else(|| self.condition(Condition::TRUE))
    }

    /// A byte that is 1 or 0.
    pub(super) fn condition(&mut self, condition: Condition) -> ir::Value {
        let Some(test) = self.graph.test(condition) else {
            return self.builder.ins().iconst(types::I8, i64::from(condition == Condition::TRUE));
        };
        if let Some(known) = self.recall(Part::Condition(condition)) {
            return known;
        }
        let mut ways = BTreeMap::<Condition, Vec<Range>>::new();
        for (run, child) in self.graph.runs(test) {
            ways.entry(child).or_default().push(run);
        }
        // The words that no other way takes need no test of their own.
        let (default, _) = ways.pop_first().expect("a test has two ways or more");
        let mut result = (default != Condition::FALSE).then(|| self.condition(default));
        for (child, runs) in ways {
            let is_here = self.is_among(test.subject, &runs);
            let onward = (child != Condition::TRUE).then(|| self.condition(child));
            result = Some(match (onward, result) {
                (None, None) => is_here,
                (Some(onward), None) => self.builder.ins().band(is_here, onward),
                (None, Some(otherwise)) => self.builder.ins().bor(is_here, otherwise),
                (Some(onward), Some(otherwise)) => self.builder.ins().select(is_here, onward, otherwise),
            });
        }
        let result = result.expect("a test has two ways or more");
        self.known.insert(Part::Condition(condition), result);
        result
    }

    fn is_among(&mut self, subject: Value, runs: &[Range]) -> ir::Value {
        let (whole, word) = (self.graph.range(subject), self.value(subject));
        match *runs {
            [run] => self.is_within(word, whole, run, true),
            [first, last] if first.low == whole.low && last.high == whole.high => {
                self.is_within(word, whole, Range { low: first.high + 1, high: last.low - 1 }, false)
            }
            _ if whole.size() <= 64 => {
                let members =
                    runs.iter().flat_map(|run| run.low..=run.high).fold(0, |bits, member| bits | 1 << (member & 63));
                let members = self.constant(members);
                let shifted = self.builder.ins().ushr(members, word);
                let bit = self.builder.ins().band_imm_s(shifted, 1);
                self.builder.ins().ireduce(types::I8, bit)
            }
            _ if runs.len() > MOST_RUNS && whole.size() <= LONGEST_SET_TABLE => {
                let mut table = vec![0; whole.size() as usize];
                runs.iter()
                    .for_each(|run| table[(run.low - whole.low) as usize..=(run.high - whole.low) as usize].fill(1));
                let entry = self.lookup(word, whole.low, &table);
                self.builder.ins().ireduce(types::I8, entry)
            }
            _ => {
                let none = self.condition(Condition::FALSE);
                runs.iter().fold(none, |any, &run| {
                    let is_within = self.is_within(word, whole, run, true);
                    self.builder.ins().bor(any, is_within)
                })
            }
        }
    }

    /// Whether it is `expected` that `word`, which is in `whole`, lies in `run`.
    fn is_within(&mut self, word: ir::Value, whole: Range, run: Range, expected: bool) -> ir::Value {
        let (relation, word, bound) = match run {
            Range { low, high } if low == high => (IntCC::Equal, word, low),
            Range { low, high } if low == whole.low => (IntCC::SignedLessThanOrEqual, word, high),
            Range { low, high } if high == whole.high => (IntCC::SignedGreaterThanOrEqual, word, low),
            Range { low, high } => (
                IntCC::UnsignedLessThanOrEqual,
                self.builder.ins().iadd_imm_s(word, low.wrapping_neg()),
                high.wrapping_sub(low),
            ),
        };
        let relation = if expected { relation } else { ir::condcodes::CondCode::complement(relation) };
        self.builder.ins().icmp_imm_s(relation, word, bound)
    }
}
