//! Replacing the variables of a term.

use super::Term;

impl Term {
    /// A copy in which each variable is what `replacement` gives for its number.
    pub(crate) fn replace_variables(&self, mut replacement: impl FnMut(u32) -> Self) -> Self {
        // In reverse, each term comes after its arguments, and finds the first of them on top of the stack.
        let mut copies = Vec::new();
        for term in self.subterms().collect::<Vec<_>>().into_iter().rev() {
            let copy = match term {
                Self::Variable(number) => replacement(*number),
                Self::Compound(compound) => {
                    let arguments = copies.drain(copies.len() - compound.arguments.len()..).rev();
                    Self::compound(compound.name, arguments.collect::<Vec<_>>())
                }
                _ => term.clone(),
            };
            copies.push(copy);
        }
        copies.swap_remove(0)
    }
}
