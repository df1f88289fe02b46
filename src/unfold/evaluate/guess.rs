//! Guesses that keep cases from multiplying, for rules that are too much to unfold exactly. A wrong guess bails.

use std::collections::BTreeMap;

use super::{Answer, Answers, Call, Unfolder};
use crate::model::graph::Condition;

/// Fewer answers than this do not multiply enough to be worth a guess.
const MANY_ANSWERS: usize = 4;

impl Unfolder<'_> {
    /// Keeps only the first of several answers that depend on the state, as if they ended in a cut. Should the caller
    /// come back for more, it bails.
    pub(super) fn take_first(&mut self, call: &Call, mut answers: Vec<Answer>) -> Vec<Answer> {
        if answers.len() < MANY_ANSWERS
            || answers.iter().any(|answer| answer.guard == call.guard || answer.outcome.is_err())
        {
            return answers;
        }
        let mut earlier = Condition::FALSE;
        for answer in &mut answers {
            (answer.guard, earlier) = (self.graph.deny(answer.guard, earlier), self.graph.or(earlier, answer.guard));
        }
        answers.retain(|answer| answer.guard != Condition::FALSE);
        let mut answers = self.merge_answers(answers);
        let mut guard = earlier;
        if let [only] = &mut answers[..] {
            only.guard = self.graph.summarise(only.guard, call.guard);
            guard = only.guard;
        }
        answers.extend(
            call.bail_if(guard, "this goal has too many answers to compile; a cut after it would keep the first"),
        );
        answers
    }

    /// A test that binds nothing, as its bails and one answer. Its cases are not told apart, which for a test such as
    /// "no two pieces overlap" is most of the work; the price is that a case after the first to succeed may bail.
    pub(super) fn bare_test(&mut self, call: Call) -> Answers {
        let mut answers = self.solve_body(&Call { is_first_enough: false, ..call.clone() })?;
        let mut guard = Condition::FALSE;
        for case in answers.extract_if(.., |answer| answer.outcome.is_ok()) {
            let either = self.graph.or(guard, case.guard);
            guard = self.graph.summarise(either, call.guard);
        }
        answers.extend((guard != Condition::FALSE).then_some(Answer::new(guard, Ok(call.wanted))));
        Ok(answers)
    }

    /// Bails for answers of a size that no sample state gives, such as a set that `sort/2` makes shorter. The rules
    /// most likely keep that from happening in a way that unfolding cannot see.
    pub(super) fn drop_unseen(&mut self, call: &Call, mut answers: Vec<Answer>) -> Vec<Answer> {
        let size = |answer: &Answer| answer.outcome.as_ref().ok().map(|symbol| symbol.size());
        let mut counts: BTreeMap<usize, usize> = answers.iter().filter_map(size).map(|size| (size, 0)).collect();
        let Some(samples) = self.samples.as_mut().filter(|_| counts.len() > 1) else { return answers };
        // Where no sample makes the call, samples that differ in what led to it are the next best.
        let is_met = samples.count(call.guard, self.graph) > 0;
        for (answer, size) in answers.iter().filter_map(|answer| Some((answer, size(answer)?))) {
            let guard = if is_met { answer.guard } else { self.graph.given(answer.guard, call.guard) };
            *counts.entry(size).or_default() += samples.count(guard, self.graph);
        }
        let least = if is_met { 1 } else { counts.values().max().map_or(0, |most| most.div_ceil(2)) };
        if counts.values().all(|&count| count < least) {
            return answers;
        }
        let unseen = answers.extract_if(.., |answer| size(answer).is_some_and(|size| counts[&size] < least));
        let unseen = unseen.fold(Condition::FALSE, |any, answer| self.graph.or(any, answer.guard));
        // What follows a bail is never used, so the one answer left may cover those states too, under a simpler guard.
        if let [only] = &mut answers.iter_mut().filter(|answer| answer.outcome.is_ok()).collect::<Vec<_>>()[..] {
            only.guard = self.graph.or(only.guard, unseen);
        }
        answers.splice(
            ..0,
            call.bail_for_values(unseen, "this goal gives a list of a length that is rare, and not compiled"),
        );
        answers
    }
}
