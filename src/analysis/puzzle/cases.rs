//! Splits the rules of a model into cases, in each of which every result depends on at most one slot.
//!
//! A region of states gives each slot a set of codes. Over a region, a value is known, or is a table over the codes of
//! one slot, or depends on several; in that event the region is cut along one of them, and each piece is tried again.
//! The guard `A > B` with both in 1..=3 is cut into `A = 2, B = 1` and `A = 3, B in {1, 2}`. The pieces cover the
//! region and do not overlap, so the cases together are exactly the rule.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, Region, Unfit};
use crate::model::graph::{Condition, Graph, Node, Part, Value};

/// Values that are nested deeper than this are not followed.
const DEEPEST: usize = 200;
/// The tests of one guard that are counted.
const MOST_TESTS: usize = 1024;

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
    (guard, fixed, results): (Condition, Option<Value>, &[Value]),
    mut pending: Vec<Region>,
    distinct: &[Vec<usize>],
    work: &mut usize,
) -> Result<Vec<Case>, Unfit> {
    let (mut cases, uses) = (Vec::new(), uses_of_slots(graph, guard, pending.first().map_or(0, Vec::len), work));
    while let Some(region) = pending.pop() {
        *work = work.checked_sub(1 + region.len() / 8).ok_or(Unfit::ManyCases)?;
        let Some(narrowed) = narrow(&region, distinct) else { continue };
        let mut reader = Reader { graph, region: &narrowed, uses: &uses, forms: FxHashMap::default(), work };
        let mut undecided = match reader.form(Part::Condition(guard), 0)? {
            Form::Known(0) => continue,
            Form::Known(_) => fixed.map(|value| reader.form(Part::Value(value), 0)).transpose()?,
            open => Some(open),
        };
        let mut forms = Vec::new();
        for &result in results {
            if !matches!(undecided, None | Some(Form::Known(_))) {
                break;
            }
            match reader.form(Part::Value(result), 0)? {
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
            let copies = results.iter().map(|&result| reader.copied_slot(result)).collect::<Result<_, _>>()?;
            cases.push(Case { region, narrowed, forms, copies });
        }
    }
    Ok(cases)
}

/// For each slot, how many of the values that `guard` tests depend on it. Where one slot is compared with many, cutting
/// along that one leaves each test about a single slot, and cutting along the others would multiply the cases.
fn uses_of_slots(graph: &Graph, guard: Condition, slots: usize, work: &mut usize) -> Vec<usize> {
    let subject =
        |part: Part| if let Part::Condition(condition) = part { Some(graph.test(condition)?.subject) } else { None };
    let parts = graph.all_parts([Part::Condition(guard)]);
    *work = work.saturating_sub(parts.len());
    let subjects: FxHashSet<Value> = parts.into_iter().filter_map(subject).collect();
    let mut uses = vec![0; slots];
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
    uses: &'a [usize],
    forms: FxHashMap<Part, Form>,
    work: &'a mut usize,
}

impl Reader<'_> {
    fn form(&mut self, part: Part, depth: usize) -> Result<Form, Unfit> {
        if let Some(form) = self.forms.get(&part) {
            return Ok(form.clone());
        }
        *self.work = self.work.checked_sub(1).filter(|_| depth < DEEPEST).ok_or(Unfit::ManyCases)?;
        let form = match part {
            Part::Value(value) => self.value(value, depth + 1)?,
            Part::Condition(condition) => self.condition(condition, depth + 1)?,
        };
        self.forms.insert(part, form.clone());
        Ok(form)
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
        match *self.graph.node(value) {
            Node::Constant(word) => Ok(Form::Known(word)),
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
        // A value with no parts is an input other than the state.
        operands.first().ok_or(Unfit::ManyCases)?;
        let word = |code: u8| {
            let operand = |part| operands.iter().find(|operand| operand.0 == Part::Value(part)).ok_or(());
            graph.compute(value, |part| Ok::<_, ()>(operand(part)?.1.at(code))).expect("a value is made of its parts")
        };
        let open = operands.iter().filter_map(|operand| match &operand.1 {
            Form::Of(slot, table) | Form::Mixed(slot, table) => Some((*slot, table)),
            Form::Known(_) => None,
        });
        Ok(match open.rev().max_by_key(|&(slot, _)| self.uses[slot]) {
            Some((slot, _)) if operands.iter().all(|operand| operand.1.depends_only_on(slot)) => {
                self.tabulate(slot, word)
            }
            Some((slot, table)) => Form::Mixed(slot, table.clone()),
            None => Form::Known(word(0)),
        })
    }

    fn condition(&mut self, condition: Condition, depth: usize) -> Result<Form, Unfit> {
        let Some(test) = self.graph.test(condition) else {
            return Ok(Form::Known(i64::from(condition == Condition::TRUE)));
        };
        let (slot, words) = match self.form(Part::Value(test.subject), depth)? {
            Form::Known(word) => return self.form(Part::Condition(test.follow(word)), depth),
            Form::Of(slot, words) => (slot, words),
            mixed => return Ok(mixed),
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
                Node::Field(slot) => return Ok(Some(slot)),
                Node::Select(condition, then, otherwise) => match self.form(Part::Condition(condition), 0)? {
                    Form::Known(holds) => value = if holds == 1 { then } else { otherwise },
                    _ => return Ok(None),
                },
                _ => return Ok(None),
            }
        }
    }
}
