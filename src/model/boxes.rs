//! Small compounds that stand in one word, as atoms do. A list of `empty` and `pawn(white)` then has one shape.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::graph::FIRST_BOX;
use super::shape::{self, Token};
use crate::term::{Atom, Term};

/// The most combinations of words that are boxed at once.
pub(crate) const MOST_COMBINATIONS: usize = 1024;

/// The most tokens in a box, with those in the boxes inside it.
const LARGEST_BOX: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Boxes {
    /// For each functor, the one shape in which it is boxed. A slot of that shape may hold another box.
    forms: IndexMap<(Atom, usize), Vec<Token>, FxBuildHasher>,
    /// The form of each box and the words in its slots, in the order of the boxes' own words.
    entries: IndexSet<(usize, Vec<i64>), FxBuildHasher>,
}

impl Boxes {
    pub(crate) fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// Boxes the compounds of this shape from now on, unless their functor already has a form.
    pub(crate) fn add_form(&mut self, shape: &[Token]) {
        if let [Token::Compound(name, arity), ..] = *shape {
            let form = self.fold_shape(shape);
            self.forms.entry((name, arity)).or_insert(form);
        }
    }

    pub(crate) fn form(&self, name: Atom, arity: usize) -> Option<(usize, &[Token])> {
        self.forms.get_full(&(name, arity)).map(|(form, _, shape)| (form, &shape[..]))
    }

    /// Each box, with its form and its slots.
    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = (i64, usize, &[i64])> {
        self.entries.iter().enumerate().map(|(index, (form, slots))| (FIRST_BOX + index as i64, *form, &slots[..]))
    }

    pub(crate) fn contents(&self, word: i64) -> Option<(usize, &[i64])> {
        let (form, slots) = self.entries.get_index(usize::try_from(word.checked_sub(FIRST_BOX)?).ok()?)?;
        Some((*form, slots))
    }

    /// The box of this form that holds `slots`, unless it would be too large.
    pub(crate) fn intern(&mut self, form: usize, slots: Vec<i64>) -> Option<i64> {
        (self.size(form, &slots) <= LARGEST_BOX).then(|| FIRST_BOX + self.entries.insert_full((form, slots)).0 as i64)
    }

    fn size(&self, form: usize, slots: &[i64]) -> usize {
        let inner = slots.iter().filter_map(|&slot| self.contents(slot));
        self.forms[form].len() + inner.map(|(form, slots)| self.size(form, slots) - 1).sum::<usize>()
    }

    /// The box for each way to fill the slots from `choices`, the last slot changing fastest, if there are few.
    pub(crate) fn intern_all(&mut self, form: usize, choices: &[Vec<i64>]) -> Option<Vec<i64>> {
        let count = choices.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let slots = |number: usize| {
            let pick = |stride: &mut usize, words: &Vec<i64>| {
                *stride /= words.len();
                Some(words[number / *stride % words.len()])
            };
            choices.iter().scan(count, pick).collect()
        };
        (count <= MOST_COMBINATIONS).then(|| (0..count).map(|number| self.intern(form, slots(number))).collect())?
    }

    /// The integer, atom or boxed compound that `word` stands for.
    pub(crate) fn term(&self, word: i64) -> Term {
        let Some((form, slots)) = self.contents(word) else { return shape::scalar_term(word) };
        let slots = slots.iter().map(|&slot| self.term(slot)).collect();
        shape::assemble(&self.forms[form], slots, Term::clone, Term::compound)
    }

    /// The shape and words of `term` with its boxes closed, unless those exceed `most` tokens or need a new box.
    pub(crate) fn take_apart(&self, term: &Term, most: usize) -> Option<(Vec<Token>, Vec<i64>)> {
        let find = |form, slots| Some(FIRST_BOX + self.entries.get_index_of(&(form, slots))? as i64);
        if self.is_empty() {
            return shape::take_apart(term, most);
        }
        let (shape, words) = shape::take_apart(term, most * LARGEST_BOX)?;
        self.fold(&shape, words, find).filter(|(shape, _)| shape.len() <= most)
    }

    pub(crate) fn fold_shape(&self, shape: &[Token]) -> Vec<Token> {
        self.fold(shape, vec![(); shape.len()], |_, _| Some(())).expect("every part closes").0
    }

    /// Makes a slot of each part that has a form, from the inside out. `close` gives the word for a form and its slots.
    pub(crate) fn fold<Word>(
        &self,
        shape: &[Token],
        mut words: Vec<Word>,
        mut close: impl FnMut(usize, Vec<Word>) -> Option<Word>,
    ) -> Option<(Vec<Token>, Vec<Word>)> {
        // Both run backwards, so that the part that was last completed is on top.
        let (mut tokens, mut slots) = (Vec::new(), Vec::new());
        for token in shape.iter().rev() {
            tokens.push(token.clone());
            match *token {
                Token::Slot => slots.extend(words.pop()),
                Token::Compound(name, arity)
                    if let Some((form, parts)) = self.form(name, arity)
                        && tokens.iter().rev().take(parts.len()).eq(parts) =>
                {
                    let inside = slots.drain(slots.len() - shape::slot_count(parts)..).rev().collect();
                    slots.push(close(form, inside)?);
                    tokens.splice(tokens.len() - parts.len().., [Token::Slot]);
                }
                _ => {}
            }
        }
        tokens.reverse();
        slots.reverse();
        Some((tokens, slots))
    }

    /// These forms with no boxes, for folding while boxes are being added.
    pub(crate) fn forms(&self) -> Self {
        Self { forms: self.forms.clone(), entries: IndexSet::default() }
    }
}
