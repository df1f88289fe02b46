//! The branches of a function: its bails, then its rules in order, with the tests that neighbours share made once.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, Type, types};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::Failure;
use super::sharing::shared_parts;
use super::values::{Retained, Writer};
use crate::model::Bail;
use crate::model::graph::{Condition, Graph, Part};
use crate::model::routine::{Loop, Record, Routine};

/// More tests than this before one branch cost more than the branches that they save.
const TESTS_PER_BRANCH: usize = 4;
/// The most steps of work for finding the rules that exclude all later ones. The union of their guards can be vast.
const MOST_COMPARING: usize = 200_000;

/// A rule, with the parts of its guard that are still to be tested.
struct Pending<'a> {
    guard: Condition,
    tests: Vec<Condition>,
    /// What it writes, or the number of its bail.
    effect: Result<&'a Record, usize>,
    /// No later rule can fire with this one.
    is_last_to_fire: bool,
}

struct Body<'a, 'b> {
    writer: Writer<'a, 'b>,
    /// Where the next record goes.
    cursor: Variable,
    exit: Block,
    /// What the function returns where a record does not fit.
    misfit: usize,
    most_instructions: usize,
}

/// Writes `fn(key, estimate, output) -> i64`, which returns the words written or, for the nth bail, `!n`.
pub(super) fn write_body(
    builder: &mut FunctionBuilder<'_>,
    pointer_type: Type,
    routine: &mut Routine,
    most_instructions: usize,
    proceed: &dyn Fn(usize) -> bool,
) -> Result<Retained, Failure> {
    let Routine { graph, fields, bails, records, loops, .. } = routine;
    let pending = pending(graph, bails, records, proceed).ok_or(Failure::Cancelled)?;
    let (entry, exit) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[key, estimate, output] = builder.block_params(entry) else { return Err(Failure::Unavailable) };
    let cursor = builder.declare_var(pointer_type);
    builder.def_var(cursor, output);
    let mut writer = Writer::new(builder, graph, fields, key, estimate);
    let tests = pending.iter().flat_map(|rule| &rule.tests).copied().map(Part::Condition);
    let values =
        records.iter().flat_map(|record| &record.words).flat_map(|word| &word.parts).map(|part| Part::Value(part.0));
    writer.keep(&shared_parts(graph, pending.len(), tests.chain(values)));
    let mut body = Body { writer, cursor, exit, misfit: bails.len(), most_instructions };
    let mut pending = pending.into_iter().peekable();
    while let Some(first) = pending.next() {
        let (within, mut run) = (loops.get(&first.guard), vec![first]);
        run.extend(std::iter::from_fn(|| pending.next_if(|rule| loops.get(&rule.guard) == within)));
        let written = match within {
            Some(&within) => body.write_loop(within, run),
            None => body.write_rules(run),
        };
        written.ok_or(Failure::TooLarge)?;
    }
    body.writer.builder.ins().jump(exit, &[]);
    let retained = body.writer.into_retained();
    builder.switch_to_block(exit);
    let end = builder.use_var(cursor);
    let bytes = builder.ins().isub(end, output);
    let words = builder.ins().ushr_imm_s(bytes, 3);
    builder.ins().return_(&[words]);
    builder.seal_all_blocks();
    Ok(retained)
}

/// The bails and then the records, unless `proceed` says to stop.
fn pending<'a>(
    graph: &mut Graph,
    bails: &[Bail],
    records: &'a [Record],
    proceed: &dyn Fn(usize) -> bool,
) -> Option<Vec<Pending<'a>>> {
    let (mut pending, mut later, mut comparing) = (Vec::new(), Condition::FALSE, 0);
    for record @ &Record { guard, .. } in records.iter().rev() {
        // Once it can no longer tell, `later` is TRUE, which costs nothing to keep up.
        later = if comparing < MOST_COMPARING { later } else { Condition::TRUE };
        let work_before = graph.work;
        let is_last_to_fire = graph.are_exclusive(later, guard);
        later = graph.or(later, guard);
        comparing += graph.work - work_before;
        pending.push(Pending { guard, tests: graph.conjuncts(guard), effect: Ok(record), is_last_to_fire });
        proceed(graph.work - work_before).then_some(())?;
    }
    for (number, &Bail { guard, .. }) in bails.iter().enumerate().rev() {
        pending.push(Pending { guard, tests: graph.conjuncts(guard), effect: Err(number), is_last_to_fire: false });
    }
    pending.reverse();
    Some(pending)
}

impl Body<'_, '_> {
    fn bail_if(&mut self, bails: ir::Value, number: usize) {
        let builder = &mut *self.writer.builder;
        let (bail, onward) = (builder.create_block(), builder.create_block());
        builder.ins().brif(bails, bail, &[], onward, &[]);
        builder.set_cold_block(bail);
        builder.switch_to_block(bail);
        let code = builder.ins().iconst(types::I64, !(number as i64));
        builder.ins().return_(&[code]);
        builder.switch_to_block(onward);
    }

    fn write_loop(&mut self, Loop { turn, count, most }: Loop, mut rules: Vec<Pending<'_>>) -> Option<()> {
        rules.iter_mut().for_each(|rule| rule.is_last_to_fire = false);
        let count = self.writer.value(count);
        let builder = &mut *self.writer.builder;
        let (zero, most) = (builder.ins().iconst(types::I64, 0), builder.ins().iconst(types::I64, most));
        let (count, counter) = (builder.ins().smin(count, most), builder.declare_var(types::I64));
        builder.def_var(counter, zero);
        let [head, inside, after] = [(); 3].map(|()| builder.create_block());
        builder.ins().jump(head, &[]);
        builder.switch_to_block(head);
        let current = builder.use_var(counter);
        let goes_on = builder.ins().icmp(IntCC::SignedLessThan, current, count);
        builder.ins().brif(goes_on, inside, &[], after, &[]);
        builder.switch_to_block(inside);

        let scope = self.writer.open_scope();
        self.writer.set_turn(turn, current);
        self.write_rules(rules)?;
        self.writer.close_scope(scope);

        let builder = &mut *self.writer.builder;
        let next = builder.ins().iadd_imm_s(current, 1);
        builder.def_var(counter, next);
        builder.ins().jump(head, &[]);
        builder.switch_to_block(after);
        Some(())
    }

    fn write_rules(&mut self, rules: Vec<Pending<'_>>) -> Option<()> {
        let mut rules = rules.into_iter();
        while let Some(rule) = rules.next() {
            let sharers = |test| rules.as_slice().iter().take_while(|next| next.tests.contains(test)).count();
            let Some(sharers) = rule.tests.iter().map(sharers).max() else {
                self.write_effect(&rule);
                (self.writer.builder.func.dfg.num_insts() <= self.most_instructions).then_some(())?;
                continue;
            };
            let mut run = vec![rule];
            run.extend(rules.by_ref().take(sharers));
            let mut shared = run[0].tests.clone();
            shared.retain(|test| run.iter().all(|rule| rule.tests.contains(test)));
            shared.truncate(TESTS_PER_BRANCH);
            run.iter_mut().for_each(|rule| rule.tests.retain(|test| !shared.contains(test)));

            let holds = self.writer.all(&shared);
            let (inside, after) = (self.writer.builder.create_block(), self.writer.builder.create_block());
            self.writer.builder.ins().brif(holds, inside, &[], after, &[]);
            self.writer.builder.switch_to_block(inside);
            let scope = self.writer.open_scope();
            self.write_rules(run)?;
            self.writer.close_scope(scope);
            self.writer.builder.ins().jump(after, &[]);
            self.writer.builder.switch_to_block(after);
        }
        Some(())
    }

    fn write_effect(&mut self, rule: &Pending<'_>) {
        let record = match rule.effect {
            Ok(record) => record,
            Err(number) => {
                let always = self.writer.condition(Condition::TRUE);
                return self.bail_if(always, number);
            }
        };
        if record.fits != Condition::TRUE {
            let fits = self.writer.condition(record.fits);
            let misfits = self.writer.builder.ins().bxor_imm_s(fits, 1);
            self.bail_if(misfits, self.misfit);
        }
        let cursor = self.writer.builder.use_var(self.cursor);
        for (offset, word) in (0..).step_by(8).zip(&record.words) {
            let word = self.writer.word(word);
            self.writer.builder.ins().store(MemFlagsData::trusted(), word, cursor, offset);
        }
        let builder = &mut *self.writer.builder;
        let advanced = builder.ins().iadd_imm_s(cursor, 8 * record.words.len() as i64);
        builder.def_var(self.cursor, advanced);
        if rule.is_last_to_fire && rule.guard != Condition::TRUE {
            builder.ins().jump(self.exit, &[]);
            let unreached = builder.create_block();
            builder.switch_to_block(unreached);
        }
    }
}
