//! Which compounds to box: those that take turns with atoms or with each other at one place, and so multiply the shapes.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Classes;
use crate::model::boxes::{Boxes, MOST_COMBINATIONS};
use crate::model::graph::INTEGERS;
use crate::model::shape::{self, Token};
use crate::term::Atom;

/// Fewer shapes than this are compiled one by one, which needs no tables.
const MANY_SHAPES: usize = 6;
const MOST_FORMS: usize = 16;

type Shapes = IndexSet<Vec<Token>, FxBuildHasher>;

/// Forms that at least halve the number of shapes, and none that does not help.
pub(super) fn choose(shapes: &Shapes) -> Option<Boxes> {
    if shapes.len() < MANY_SHAPES {
        return None;
    }
    let mut forms = Some(candidates(shapes)).filter(|forms| (1..=MOST_FORMS).contains(&forms.len()))?;
    // A form that is inside another must be known first.
    forms.sort_by_key(|form| form.len());
    let boxes = |forms: &[&[Token]]| {
        let mut boxes = Boxes::default();
        forms.iter().for_each(|form| boxes.add_form(form));
        boxes
    };
    let count = |boxes: Boxes| shapes.iter().map(|shape| boxes.fold_shape(shape)).collect::<FxHashSet<_>>().len();
    let fewest = Some(count(boxes(&forms))).filter(|fewest| 2 * fewest <= shapes.len())?;
    for position in (0..forms.len()).rev() {
        let others = [&forms[..position], &forms[position + 1..]].concat();
        if count(boxes(&others)) <= fewest {
            forms = others;
        }
    }
    Some(boxes(&forms))
}

/// The first shape of each functor that shares a place with something else. Lists and other chains have no bound.
fn candidates(shapes: &Shapes) -> Vec<&[Token]> {
    let (mut classes, mut first) = (Classes::default(), FxHashMap::default());
    let (mut mixed, mut found) = (FxHashSet::default(), IndexMap::<_, _, FxBuildHasher>::default());
    let mut chains = FxHashSet::from_iter([Atom::CONS, Atom::CURLY]);
    for shape in shapes {
        for (position, class) in classes.of_tokens(shape).into_iter().enumerate().skip(1) {
            let token = &shape[position];
            if *first.entry(class).or_insert(token) != token {
                mixed.insert(class);
            }
            match *token {
                Token::Compound(name, _) if name == classes.0[class].1 => drop(chains.insert(name)),
                Token::Compound(name, _) => drop(found.entry((class, token)).or_insert((name, &shape[position..]))),
                _ => {}
            }
        }
    }
    let is_wanted = |class: &usize, name: &Atom| mixed.contains(class) && !chains.contains(name);
    found.retain(|(class, _), (name, _)| is_wanted(class, name));
    found.into_values().map(|(_, rest)| shape::first_part(rest)).collect()
}

/// Adds the other combinations of what the slots of each form have held, for states that no sample shows.
pub(super) fn complete(boxes: &mut Boxes) {
    let mut held = IndexMap::<usize, Vec<BTreeSet<i64>>, FxBuildHasher>::default();
    for (_, form, slots) in boxes.entries() {
        let columns = held.entry(form).or_insert_with(|| vec![BTreeSet::new(); slots.len()]);
        columns.iter_mut().zip(slots).for_each(|(column, &word)| column.extend([word]));
    }
    let without_gaps = |column: BTreeSet<i64>| match (column.first(), column.last()) {
        (Some(&low), Some(&high)) if INTEGERS.holds(high) && high - low < MOST_COMBINATIONS as i64 => {
            (low..=high).collect()
        }
        _ => column.into_iter().collect(),
    };
    for (form, columns) in held {
        boxes.intern_all(form, &columns.into_iter().map(without_gaps).collect::<Vec<_>>());
    }
}
