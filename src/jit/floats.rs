//! The common arithmetic on floats as instructions. Each gives the very word that [`Operator::apply`] does.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use cranelift_frontend::FunctionBuilder;

use crate::model::graph::{INTEGERS, Kind, Operator, Range};
use crate::term::arithmetic::{Binary, Unary};

/// The integers that are floats too.
const EXACT: Range = Range { low: -(1 << 53), high: 1 << 53 };

/// The word of `operator` on two words with these ranges, unless it takes a call.
pub(super) fn operation(
    builder: &mut FunctionBuilder,
    operator: &Operator,
    words: [ir::Value; 2],
    ranges: [Range; 2],
) -> Option<ir::Value> {
    let mut floats = Floats(builder);
    match *operator {
        Operator::Unary { function, operand, result } => floats.unary(function, operand, result, words[0]),
        Operator::Binary { function, operands, result: Kind::Float } if operands.contains(&Kind::Float) => {
            floats.binary(function, operands, words)
        }
        Operator::Compare(kinds) if (0..2).all(|side| kinds[side] == Kind::Float || ranges[side].within(EXACT)) => {
            let [left, right] = [0, 1].map(|side| floats.float(kinds[side], words[side]));
            Some(floats.compare(left, right))
        }
        _ => None,
    }
}

struct Floats<'a, 'b>(&'a mut FunctionBuilder<'b>);

impl Floats<'_, '_> {
    fn float(&mut self, kind: Kind, word: ir::Value) -> ir::Value {
        match kind {
            Kind::Integer => self.0.ins().fcvt_from_sint(types::F64, word),
            Kind::Float => self.0.ins().bitcast(types::F64, MemFlagsData::new(), word),
        }
    }

    fn bits(&mut self, float: ir::Value) -> ir::Value {
        self.0.ins().bitcast(types::I64, MemFlagsData::new(), float)
    }

    fn failed_unless(&mut self, holds: ir::Value, word: ir::Value) -> ir::Value {
        let failed = self.0.ins().iconst(types::I64, Operator::FAILED);
        self.0.ins().select(holds, word, failed)
    }

    /// Infinity and NaN are errors in Prolog.
    fn finite(&mut self, float: ir::Value) -> ir::Value {
        let bits = self.bits(float);
        let size = self.0.ins().band_imm_s(bits, i64::MAX);
        let is_finite = self.0.ins().icmp_imm_s(IntCC::SignedLessThan, size, f64::INFINITY.to_bits() as i64);
        self.failed_unless(is_finite, bits)
    }

    /// 1 where `left` and `right` stand in `relation`, and else 0.
    fn count(&mut self, relation: FloatCC, left: ir::Value, right: ir::Value) -> ir::Value {
        let holds = self.0.ins().fcmp(relation, left, right);
        self.0.ins().uextend(types::I64, holds)
    }

    fn unary(&mut self, function: Unary, operand: Kind, result: Kind, word: ir::Value) -> Option<ir::Value> {
        let float = self.float(operand, word);
        Some(match (function, operand, result) {
            (Unary::ToFloat, _, Kind::Float) => self.bits(float),
            (Unary::Negate, Kind::Float, Kind::Float) => self.0.ins().bxor_imm_s(word, i64::MIN),
            (Unary::Absolute, Kind::Float, Kind::Float) => self.0.ins().band_imm_s(word, i64::MAX),
            (Unary::SquareRoot, _, Kind::Float) => {
                let root = self.0.ins().sqrt(float);
                self.finite(root)
            }
            (Unary::Truncate | Unary::Floor | Unary::Ceiling, Kind::Float, Kind::Integer) => {
                self.whole(function, float)
            }
            _ => return None,
        })
    }

    /// Truncates, and then steps by one where that went the wrong way. Not every processor has an instruction to round.
    fn whole(&mut self, function: Unary, float: ir::Value) -> ir::Value {
        let truncated = self.0.ins().fcvt_to_sint_sat(types::I64, float);
        let back = self.float(Kind::Integer, truncated);
        let whole = match function {
            Unary::Floor => {
                let is_above = self.count(FloatCC::GreaterThan, back, float);
                self.0.ins().isub(truncated, is_above)
            }
            Unary::Ceiling => {
                let is_below = self.count(FloatCC::LessThan, back, float);
                self.0.ins().iadd(truncated, is_below)
            }
            _ => truncated,
        };
        let (size, most) = (self.0.ins().fabs(float), self.0.ins().f64const(INTEGERS.high as f64));
        let fits = self.0.ins().fcmp(FloatCC::LessThanOrEqual, size, most);
        self.failed_unless(fits, whole)
    }

    fn binary(&mut self, function: Binary, kinds: [Kind; 2], words: [ir::Value; 2]) -> Option<ir::Value> {
        let [left, right] = [0, 1].map(|side| self.float(kinds[side], words[side]));
        let result = match function {
            Binary::Add => self.0.ins().fadd(left, right),
            Binary::Subtract => self.0.ins().fsub(left, right),
            Binary::Multiply => self.0.ins().fmul(left, right),
            Binary::Divide => self.0.ins().fdiv(left, right),
            Binary::Minimum | Binary::Maximum if kinds == [Kind::Float; 2] => {
                let better =
                    if function == Binary::Minimum { FloatCC::LessThanOrEqual } else { FloatCC::GreaterThanOrEqual };
                let is_better = self.0.ins().fcmp(better, left, right);
                let is_nan = self.0.ins().fcmp(FloatCC::Unordered, left, left);
                let keeps_left = self.0.ins().bor(is_better, is_nan);
                return Some(self.0.ins().select(keeps_left, words[0], words[1]));
            }
            _ => return None,
        };
        Some(self.finite(result))
    }

    fn compare(&mut self, left: ir::Value, right: ir::Value) -> ir::Value {
        let (above, below) =
            (self.count(FloatCC::GreaterThan, left, right), self.count(FloatCC::LessThan, left, right));
        let (sign, is_ordered) = (self.0.ins().isub(above, below), self.0.ins().fcmp(FloatCC::Ordered, left, right));
        self.failed_unless(is_ordered, sign)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jit::Function;
    use crate::model::Routine;
    use crate::model::graph::{Condition, Graph, Node};
    use crate::model::routine::{Record, Word};

    fn operators() -> Vec<Operator> {
        use {Binary::*, Unary::*};
        let (kinds, mut operators) = ([Kind::Integer, Kind::Float], Vec::new());
        for (first, second) in kinds.into_iter().flat_map(|first| kinds.map(|second| (first, second))) {
            let unary = [ToFloat, Negate, Absolute, SquareRoot, Truncate, Floor, Ceiling];
            operators.extend(unary.map(|function| Operator::Unary { function, operand: first, result: second }));
            let (binary, operands) = ([Add, Subtract, Multiply, Divide, Minimum, Maximum], [first, second]);
            operators.extend(binary.map(|function| Operator::Binary { function, operands, result: Kind::Float }));
            operators.push(Operator::Compare(operands));
        }
        operators
    }

    #[test]
    fn instructions_agree_with_the_shared_arithmetic_at_its_edges() {
        let sizes =
            [0.0, 5e-324, 0.5, 1.0, 2.5, 3.0, 2f64.powi(53), 2f64.powi(61), 3e18, 1e308, f64::INFINITY, f64::NAN];
        let floats = sizes.into_iter().flat_map(|size| [size, -size]).map(|float| float.to_bits() as i64);
        let words: Vec<i64> = floats.chain([1, -1, 3, (1 << 53) + 1, Operator::FAILED]).collect();
        // The one input of the routine picks a pair of words, or of integers that are small.
        let mut graph = Graph::new(Default::default());
        let pair = graph.add_node(Node::Estimate, Range { low: 0, high: (words.len() * words.len()) as i64 - 1 });
        let lefts = graph.lookup(pair, 0, words.iter().flat_map(|&word| vec![word; words.len()]).collect());
        let rights = graph.lookup(pair, 0, words.repeat(words.len()).into());
        let small = graph.clamp(rights, Range { low: -3, high: 3 });
        let results = operators().into_iter().flat_map(|operator| [(operator.clone(), rights), (operator, small)]);
        let word = |(operator, right)| Word { constant: 0, parts: vec![(graph.operate(operator, lefts, right), 0)] };
        let records =
            vec![Record { guard: Condition::TRUE, fits: Condition::TRUE, words: results.map(word).collect() }];
        let mut routine =
            Routine { graph, fields: Vec::new(), key_words: 0, bails: Vec::new(), records, loops: Default::default() };
        let Ok(function) = Function::compile(&mut routine, usize::MAX, &|_| true) else { return };
        for pair in 0..(words.len() * words.len()) as i64 {
            let (mut expected, mut found) = (Vec::new(), Vec::<[u64; 1]>::new());
            routine.interpret(&[], pair, &mut |word| expected.push(word)).unwrap();
            function.append(&[], pair, &mut found).unwrap();
            assert_eq!(found.as_flattened(), expected, "pair {pair}");
        }
    }
}
