//! The same layout with other runs of integers in some slots.

use super::{Domain, Field, Layout, WIDEST, place_fields};
use crate::model::graph::Range;

impl Field {
    /// Fields with the same number share their domain.
    pub(crate) fn domain_number(self) -> usize {
        self.domain
    }
}

impl Layout {
    /// A layout of one shape in which the domains with these numbers hold just these integers, unless it is too wide.
    pub(crate) fn resized(&self, integers: impl IntoIterator<Item = (usize, Range)>) -> Option<Self> {
        let mut layout = Some(self.clone()).filter(|_| self.tag_bits == 0 && self.assumptions() == 0)?;
        for (domain, range) in integers {
            layout.domains[domain] = Domain::new(range.low, range.size() as i64, Vec::new());
        }
        let slots: Vec<usize> = layout.shapes[0].iter().map(|field| field.domain).collect();
        let (fields, words) = place_fields(&slots, &layout.domains, 0);
        (layout.shapes[0], layout.words) = (fields, words.next_power_of_two());
        (words <= WIDEST).then_some(layout)
    }
}
