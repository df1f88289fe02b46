//! Whether code is fit to take over from the engine, judged by states that the search has just met.
//!
//! Starting again throws the engine's work away, so it must not be done for code that then hands most states back.
//! The states are new to the compiler: one that was shown them could cover them all, and still meet nothing but new
//! shapes from then on.

use indexmap::IndexSet;

use crate::model::Obstacle;
use crate::model::layout::WIDEST;
use crate::problem::compiled::compilation::{Compilation, Slot};
use crate::term::Term;

pub(super) enum Audit {
    Fit,
    /// The layout does not hold this state.
    TooNarrow(Term),
    /// Too many states have these shapes, which have no code yet.
    Lacks(Vec<usize>),
    /// Most states are left to the engine.
    Useless(Obstacle),
}

impl Compilation {
    pub(super) fn audit(&mut self, recent: &[Term]) -> Audit {
        let (mut cold_tags, mut cold, mut obstacles) = (IndexSet::new(), 0, Vec::new());
        for state in recent {
            let Some(key) = self.layout.pack_admitting::<WIDEST>(state) else {
                match self.closed {
                    // Another search, whose states these are, will make a model of its own.
                    Ok(_) => return Audit::Fit,
                    Err(_) if self.is_final => obstacles.push(Obstacle::too_many_shapes()),
                    Err(_) => return Audit::TooNarrow(state.clone()),
                }
                continue;
            };
            let tag = self.layout.tag(&key);
            if matches!(self.slot(tag, self.usual_purpose()), Slot::Cold(_)) {
                cold += 1;
                cold_tags.insert(tag);
            }
            obstacles.extend(self.obstacle(&key));
        }
        if 2 * obstacles.len() > recent.len() {
            Audit::Useless(obstacles.swap_remove(0))
        } else if 4 * cold > recent.len() {
            Audit::Lacks(cold_tags.into_iter().collect())
        } else {
            Audit::Fit
        }
    }
}
