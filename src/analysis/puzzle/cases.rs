//! Splits the rules of a model into cases, in each of which every result depends on at most one slot.
//!
//! A region of states gives each slot a set of codes. Over a region, a value is known, or is a table over the codes of
//! one slot, or depends on several; in that event the region is cut along one of them, and each piece is tried again.
//! The guard `A > B` with both in 1..=3 is cut into `A = 2, B = 1` and `A = 3, B in {1, 2}`. The pieces cover the
//! region and do not overlap, so the cases together are exactly the rule.
//!
//! A word that holds a set has too many codes to try. Each of its bits counts as a slot, and masks, shifts and the
//! logical operations are followed bit by bit.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, Region, Unfit};
use crate::model::graph::{Condition, Graph, Node, Operator, Part, Range, Value};

/// Values that are nested deeper than this are not followed.
const DEEPEST: usize = 200;
/// The tests of one guard that are counted.
const MOST_TESTS: usize = 1024;
/// The place of a word's sign. Only the bits below it are followed.
const SIGN: usize = 63;

/// For each slot that holds a set, the slot of the region for each of its bits, the lowest first.
pub(super) type Sets = BTreeMap<usize, Vec<usize>>;

/// A value, or one bit of it.
pub(super) type Output = (Value, Option<usize>);

/// What a value, or a condition as 0 or 1, comes to over a region.
#[derive(Clone)]
pub(super) enum Form {
    Known(i64),
    /// A slot, and the word for each code that the region allows it.
    Of(usize, Rc<[i64]>),
    /// It depends on several slots, and the region should be cut where the table for this one differs.
    Mixed(usize, Rc<[i64]>),
}

impl Form {
    /// The word for `code`, where the form depends on no other slot than that code's.
    pub(super) fn at(&self, code: u8) -> i64 {
        match self {
            Self::Known(word) => *word,
            Self::Of(_, table) | Self::Mixed(_, table) => table[usize::from(code)],
        }
    }

    fn depends_only_on(&self, slot: usize) -> bool {
        matches!(*self, Self::Known(_)) || matches!(*self, Self::Of(own, _) if own == slot)
    }
}

/// A region in which a rule's guard holds, with what each of its results comes to.
pub(super) struct Case {
    /// As it was cut.
    pub(super) region: Region,
    /// Less what distinct slots rule out.
    pub(super) narrowed: Region,
    /// For each result, and never mixed.
    pub(super) forms: Vec<Form>,
    /// For each result, the slot that it is a plain copy of.
    pub(super) copies: Vec<Option<usize>>,
}

/// The cases in which `guard` holds. In each, `fixed` is known. `work` is what may still be spent.
pub(super) fn split(
    graph: &Graph,
    (guard, fixed, results): (Condition, Option<Value>, &[Output]),
    regions: &[Region],
    (distinct, sets): (&[Vec<usize>], &Sets),
    work: &mut usize,
) -> Result<Vec<Case>, Unfit> {
    let (mut cases, mut uses) = (Vec::new(), uses_of_slots(graph, guard, regions.first().map_or(0, Vec::len), work));
    // Which bit matters shows only once the other slots are known.
    sets.values().flatten().for_each(|&bit| uses[bit] = 0);
    let mut pending = regions.to_vec();
    while let Some(region) = pending.pop() {
        *work = work.checked_sub(1 + region.len() / 8).ok_or(Unfit::ManyCases)?;
        let Some(narrowed) = narrow(&region, distinct) else { continue };
        let (forms, bits) = Default::default();
        let mut reader = Reader { graph, region: &narrowed, sets, uses: &uses, forms, bits, work };
        let mut undecided = match reader.form(Part::Condition(guard), 0)? {
            Form::Known(0) => continue,
            Form::Known(_) => fixed.map(|value| reader.form(Part::Value(value), 0)).transpose()?,
            open => Some(open),
        };
        let mut forms = Vec::new();
        for &(result, bit) in results {
            if !matches!(undecided, None | Some(Form::Known(_))) {
                break;
            }
            match if let Some(bit) = bit { reader.bit(result, bit, 0)? } else { reader.form(Part::Value(result), 0)? } {
                mixed @ Form::Mixed(..) => undecided = Some(mixed),
                form => forms.push(form),
            }
        }
        if let Some(Form::Of(slot, table) | Form::Mixed(slot, table)) = undecided {
            for part in narrowed[slot].split_by(|code| table[usize::from(code)]).into_iter().rev() {
                let mut piece = region.clone();
                piece[slot] = part;
                pending.push(piece);
            }
        } else {
            let copies = results.iter().map(|&(result, _)| reader.copied_slot(result)).collect::<Result<_, _>>()?;
            cases.push(Case { region, narrowed, forms, copies });
        }
    }
    Ok(cases)
}

/// For each slot, one more than the values that `guard` tests which depend on it. Where one slot is compared with many,
/// cutting along that one leaves each test about a single slot, and cutting along the others would multiply the cases.
fn uses_of_slots(graph: &Graph, guard: Condition, slots: usize, work: &mut usize) -> Vec<usize> {
    let subject =
        |part: Part| if let Part::Condition(condition) = part { Some(graph.test(condition)?.subject) } else { None };
    let parts = graph.all_parts([Part::Condition(guard)]);
    *work = work.saturating_sub(parts.len());
    let subjects: FxHashSet<Value> = parts.into_iter().filter_map(subject).collect();
    let mut uses = vec![1; slots];
    // A choice stands for a condition, whose own tests are counted.
    for subject in
        subjects.into_iter().filter(|&subject| !matches!(graph.node(subject), Node::Select(..))).take(MOST_TESTS)
    {
        graph.slots_read([Part::Value(subject)]).into_iter().for_each(|slot| uses[slot] += 1);
    }
    uses
}

/// Takes the code of each slot that has only one from the slots that are distinct from it. `None` if no state is left.
fn narrow(region: &Region, distinct: &[Vec<usize>]) -> Option<Region> {
    let mut region = region.clone();
    for group in distinct {
        let mut open = group.clone();
        while let Some(index) = open.iter().position(|&slot| region[slot].len() == 1) {
            let taken = region[open.swap_remove(index)];
            open.iter().for_each(|&slot| region[slot] = region[slot].without(taken));
        }
    }
    region.iter().all(|codes| !codes.is_empty()).then_some(region)
}

/// Works out forms over one region.
struct Reader<'a> {
    graph: &'a Graph,
    region: &'a [Contents],
    sets: &'a Sets,
    uses: &'a [usize],
    forms: FxHashMap<Part, Form>,
    bits: FxHashMap<(Value, usize), Form>,
    work: &'a mut usize,
}

impl Reader<'_> {
    fn form(&mut self, part: Part, depth: usize) -> Result<Form, Unfit> {
        if let Some(form) = self.forms.get(&part) {
            return Ok(form.clone());
        }
        self.spend(depth)?;
        let form = match part {
            Part::Value(value) => self.value(value, depth + 1)?,
            Part::Condition(condition) => self.condition(condition, depth + 1)?,
        };
        self.forms.insert(part, form.clone());
        Ok(form)
    }

    fn spend(&mut self, depth: usize) -> Result<(), Unfit> {
        *self.work = self.work.checked_sub(1).filter(|_| depth < DEEPEST).ok_or(Unfit::ManyCases)?;
        Ok(())
    }

    /// A function of some forms, whose `word` is wanted only where they depend on one slot between them.
    fn joined<'f>(
        &mut self,
        mut forms: impl DoubleEndedIterator<Item = &'f Form> + Clone,
        word: impl Fn(u8) -> i64,
    ) -> Form {
        let open = forms.clone().filter_map(|form| match form {
            Form::Of(slot, table) | Form::Mixed(slot, table) => Some((*slot, table)),
            Form::Known(_) => None,
        });
        match open.rev().max_by_key(|&(slot, _)| self.uses[slot]) {
            Some((slot, _)) if forms.all(|form| form.depends_only_on(slot)) => self.tabulate(slot, word),
            Some((slot, table)) => Form::Mixed(slot, table.clone()),
            None => Form::Known(word(0)),
        }
    }

    /// A word for each code of `slot`.
    fn table(&mut self, slot: usize, mut word: impl FnMut(u8) -> i64) -> Rc<[i64]> {
        let codes = self.region[slot];
        let mut table = vec![0; codes.iter().last().map_or(0, usize::from) + 1];
        codes.iter().for_each(|code| table[usize::from(code)] = word(code));
        *self.work = self.work.saturating_sub(table.len() / 8);
        table.into()
    }

    fn tabulate(&mut self, slot: usize, word: impl FnMut(u8) -> i64) -> Form {
        let table = self.table(slot, word);
        let last = table[table.len() - 1];
        let is_known = self.region[slot].iter().all(|code| table[usize::from(code)] == last);
        if is_known { Form::Known(last) } else { Form::Of(slot, table) }
    }

    fn value(&mut self, value: Value, depth: usize) -> Result<Form, Unfit> {
        if let Some(digits) = self.digits(value, depth)? {
            let word = |code: u8| digits.iter().map(|(place, digit)| digit.at(code) << place).sum();
            return Ok(self.joined(digits.iter().map(|digit| &digit.1), word));
        }
        match *self.graph.node(value) {
            Node::Constant(word) => Ok(Form::Known(word)),
            Node::Estimate | Node::Turn { .. } => Err(Unfit::ManyCases),
            Node::Field(slot) => Ok(self.tabulate(slot, i64::from)),
            Node::Select(condition, then, otherwise) => match self.form(Part::Condition(condition), depth)? {
                Form::Known(holds) => self.form(Part::Value(if holds == 1 { then } else { otherwise }), depth),
                Form::Of(slot, holds) => {
                    let branches = [self.form(Part::Value(otherwise), depth)?, self.form(Part::Value(then), depth)?];
                    if !branches.iter().all(|branch| branch.depends_only_on(slot)) {
                        return Ok(Form::Mixed(slot, holds));
                    }
                    Ok(self.tabulate(slot, |code| branches[holds[usize::from(code)] as usize].at(code)))
                }
                mixed => Ok(mixed),
            },
            _ => self.operation(value, depth),
        }
    }

    /// A value that is a function of all its parts.
    fn operation(&mut self, value: Value, depth: usize) -> Result<Form, Unfit> {
        let graph = self.graph;
        let mut operands: Vec<(Part, Form)> = Vec::new();
        for part in graph.parts(Part::Value(value)) {
            operands.push((part, self.form(part, depth)?));
        }
        let word = |code: u8| {
            let operand = |part| operands.iter().find(|operand| operand.0 == Part::Value(part)).ok_or(());
            graph.compute(value, |part| Ok::<_, ()>(operand(part)?.1.at(code))).expect("a value is made of its parts")
        };
        Ok(self.joined(operands.iter().map(|operand| &operand.1), word))
    }

    /// The bits that may be set in a set, or in what a known mask leaves of a word, with their places, the highest first.
    fn digits(&mut self, value: Value, depth: usize) -> Result<Option<Vec<(usize, Form)>>, Unfit> {
        let (word, mask) = match *self.graph.node(value) {
            Node::Field(slot) if let Some(bits) = self.sets.get(&slot) => (value, (1 << bits.len()) - 1),
            Node::Operation(Operator::And, left, right) => {
                match (self.form(Part::Value(left), depth)?, self.form(Part::Value(right), depth)?) {
                    (Form::Mixed(..), Form::Known(mask @ 0..)) => (left, mask),
                    (Form::Known(mask @ 0..), Form::Mixed(..)) => (right, mask),
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let places = (0..SIGN).rev().filter(|place| mask >> place & 1 == 1);
        places.map(|place| Ok((place, self.bit(word, place, depth)?))).collect::<Result<_, _>>().map(Some)
    }

    /// One bit of `value`, which may be settled where the whole is not.
    fn bit(&mut self, value: Value, place: usize, depth: usize) -> Result<Form, Unfit> {
        if let Some(form) = self.bits.get(&(value, place)) {
            return Ok(form.clone());
        }
        self.spend(depth)?;
        let form = match *self.graph.node(value) {
            Node::Field(slot) if let Some(bits) = self.sets.get(&slot) => {
                bits.get(place).map_or(Form::Known(0), |&bit| self.tabulate(bit, i64::from))
            }
            _ => match self.form(Part::Value(value), depth)? {
                mixed @ Form::Mixed(..) => self.bit_from_parts(value, place, depth + 1)?.unwrap_or(mixed),
                whole => self.joined([&whole].into_iter(), |code| whole.at(code) >> place & 1),
            },
        };
        self.bits.insert((value, place), form.clone());
        Ok(form)
    }

    fn bit_from_parts(&mut self, value: Value, place: usize, depth: usize) -> Result<Option<Form>, Unfit> {
        Ok(match *self.graph.node(value) {
            Node::Operation(ref operator @ (Operator::And | Operator::Or | Operator::Xor), left, right) => {
                let bits = [self.bit(left, place, depth)?, self.bit(right, place, depth)?];
                let decides = |bit: &&Form| {
                    matches!((operator, bit), (Operator::And, Form::Known(0)) | (Operator::Or, Form::Known(1)))
                };
                let word = |code: u8| operator.apply(bits[0].at(code), bits[1].at(code));
                Some(bits.iter().find(decides).cloned().unwrap_or_else(|| self.joined(bits.iter(), word)))
            }
            Node::Operation(Operator::ShiftRight, word, shift) => match self.form(Part::Value(shift), depth)? {
                Form::Known(shift) if (0..(SIGN - place) as i64).contains(&shift) => {
                    Some(self.bit(word, place + shift as usize, depth)?)
                }
                _ => None,
            },
            Node::Select(condition, then, otherwise) => match self.form(Part::Condition(condition), depth)? {
                Form::Known(holds) => Some(self.bit(if holds == 1 { then } else { otherwise }, place, depth)?),
                _ => None,
            },
            _ => None,
        })
    }

    /// The least and the most that `value` can be, where its bits tell.
    fn bounds(&mut self, value: Value, depth: usize) -> Result<Option<Range>, Unfit> {
        let digits = self.digits(value, depth)?;
        Ok(digits.map(|digits| {
            let word = |open: i64| {
                digits
                    .iter()
                    .map(|(place, digit)| if let Form::Known(bit) = digit { bit << place } else { open << place })
                    .sum()
            };
            Range { low: word(0), high: word(1) }
        }))
    }

    fn condition(&mut self, condition: Condition, depth: usize) -> Result<Form, Unfit> {
        let Some(test) = self.graph.test(condition) else {
            return Ok(Form::Known(i64::from(condition == Condition::TRUE)));
        };
        let (slot, words) = match self.form(Part::Value(test.subject), depth)? {
            Form::Known(word) => return self.form(Part::Condition(test.follow(word)), depth),
            Form::Of(slot, words) => (slot, words),
            mixed => {
                let Some(words) = self.bounds(test.subject, depth)? else { return Ok(mixed) };
                let way = self.graph.runs(test).into_iter().find(|(run, _)| words.within(*run));
                return way.map_or(Ok(mixed), |(_, child)| self.form(Part::Condition(child), depth));
            }
        };
        let child = |code: u8| test.follow(words[usize::from(code)]);
        let mut ways: Vec<(Condition, Form)> = Vec::new();
        for code in self.region[slot].iter() {
            if ways.iter().all(|way| way.0 != child(code)) {
                ways.push((child(code), self.form(Part::Condition(child(code)), depth)?));
            }
        }
        let way = |code: u8| ways.iter().position(|way| way.0 == child(code)).expect("each code has a way");
        Ok(if let [(_, only)] = &ways[..] {
            only.clone()
        } else if ways.iter().all(|way| way.1.depends_only_on(slot)) {
            self.tabulate(slot, |code| ways[way(code)].1.at(code))
        } else {
            let outlook =
                |code: u8| if let Form::Known(holds) = ways[way(code)].1 { holds } else { 2 + way(code) as i64 };
            Form::Mixed(slot, self.table(slot, outlook))
        })
    }

    /// The slot whose code `value` is throughout the region, where that shows without its being worked out.
    fn copied_slot(&mut self, mut value: Value) -> Result<Option<usize>, Unfit> {
        loop {
            match *self.graph.node(value) {
                Node::Field(slot) => return Ok(Some(slot).filter(|slot| !self.sets.contains_key(slot))),
                Node::Select(condition, then, otherwise) => match self.form(Part::Condition(condition), 0)? {
                    Form::Known(holds) => value = if holds == 1 { then } else { otherwise },
                    _ => return Ok(None),
                },
                _ => return Ok(None),
            }
        }
    }
}
