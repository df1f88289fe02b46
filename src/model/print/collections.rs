//! What the slots of each collection stand for.

use std::fmt::Write;

use super::expression::slot_name;
use super::{Detail, ShapeText, slot_list};
use crate::model::layout::collections::{Collection, Counters, Encoding};
use crate::syntax::{WriteOptions, write_term};

/// How many members a reader is shown.
const MOST_MEMBERS_SHOWN: usize = 40;

impl ShapeText<'_> {
    /// `slots` are all those of the shape.
    pub(super) fn collections(&self, slots: &[usize]) -> String {
        let (collections, mut text) = (&self.layout.collections, String::new());
        let mut names = collections.holes().map(|(_, hole)| write_term(&hole, self.operators, WriteOptions::QUOTED));
        for (collection, slots) in collections.all.iter().zip(collections.split(slots).1) {
            let names: Vec<String> = names.by_ref().take(collection.paths.len()).collect();
            let _ = writeln!(text, "\nThe members of {}, from 0: {}", names.join(", "), self.members(collection));
            let (slots, flag) = collection.split_flag(slots);
            let exception = flag.zip(collection.exception.as_ref()).map(|(&flag, list)| {
                format!(
                    "{}: 1 if it is {}, in that order",
                    slot_name(flag),
                    write_term(list, self.operators, WriteOptions::QUOTED)
                )
            });
            for line in meaning(collection, &names, slots).into_iter().chain(exception) {
                let _ = writeln!(text, "  {line}");
            }
        }
        text
    }

    fn members(&self, collection: &Collection) -> String {
        let most = if self.detail == Detail::Reader { MOST_MEMBERS_SHOWN } else { usize::MAX };
        let shown =
            collection.members.iter().take(most).map(|term| write_term(term, self.operators, WriteOptions::QUOTED));
        let more = (collection.members.len() > most).then(|| format!("and {} more", collection.members.len() - most));
        let members: Vec<String> = shown.chain(more).collect();
        if members.is_empty() { "none".into() } else { members.join(", ") }
    }
}

fn meaning(collection: &Collection, names: &[String], slots: &[usize]) -> Vec<String> {
    let all = slot_list(slots);
    vec![match collection.encoding {
        _ if slots.is_empty() => return Vec::new(),
        Encoding::Bits { per_slot: 1 } => format!("{all}: for each member, 1 if the set has it"),
        Encoding::Bits { .. } => format!("{all}: a bit for each member that the set has, from the lowest"),
        Encoding::Places => format!("{all}: for each member, the list that has it, from 0"),
        Encoding::Links => format!("{all}: for each member, the next in its stack, or {} for none", slots.len()),
        Encoding::Counts { capacity, is_full } => {
            let (bits, how_many) = (Counters::up_to(capacity).bits, if is_full { "exactly" } else { "at most" });
            format!(
                "{all}: how often each member occurs, in {bits} bits from the lowest, and {how_many} {capacity} in all"
            )
        }
        Encoding::Rows { total, is_distinct, .. } => {
            let row = |(name, slots): (&String, &[usize])| {
                format!(
                    "{}: the length of {name}; {}: its members, and then zeros",
                    slot_name(slots[0]),
                    slot_list(&slots[1..])
                )
            };
            let rows = names.iter().zip(collection.by_list(slots)).map(row);
            let total = total.map(|total| format!("the lengths add up to {total}"));
            return rows.chain(total).chain(is_distinct.then(|| "no member is in it twice".into())).collect();
        }
    }]
}
