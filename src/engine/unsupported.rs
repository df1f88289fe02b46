//! What other Prologs have and this one leaves out, with the way round it.

use crate::term::Term;

pub(super) struct Omission {
    pub(super) reason: &'static str,
    pub(super) way_round: &'static str,
    /// Names of libraries and of predicates, with an arity where only that one is meant, separated by spaces.
    names: &'static str,
}

const OMISSIONS: [Omission; 10] = [
    Omission {
        reason: "a goal cannot be bounded from outside",
        way_round: "count the depth in an argument, bound a path with length/2, or take answers with limit/2",
        names: "call_with_depth_limit call_with_inference_limit call_with_time_limit findnsols",
    },
    Omission {
        reason: "it is not among the built-in libraries",
        way_round: "use assocs, ordered sets or heaps",
        names: "ugraphs vertices_edges_to_ugraph hashtable ht_new trie_new",
    },
    Omission {
        reason: "clauses have no references",
        way_round: "add a clause with assertz/1, find it with clause/2, and remove it with retract/1",
        names: "assert/2 asserta/2 assertz/2 clause/3 nth_clause instance/2",
    },
    Omission {
        reason: "constraints are not supported, and its arguments could still become equal",
        way_round: "move it after the goals that bind its arguments",
        names: "dif",
    },
    Omission {
        reason: "constraints are not supported",
        way_round: "generate values with between/3 or member/2, then test them with is/2, the comparisons or \\==",
        names: "clpfd clpr clpq clpb chr #= #\\= #< #> #=< #>= in ins label labeling all_different all_distinct {} \
                fd_domain fd_labeling fd_all_different freeze when put_attr get_attr",
    },
    Omission {
        reason: "tabling is not supported",
        way_round: "carry a list of visited states, remember results with assertz/1, or let `path` do the search",
        names: "tabling table abolish_all_tables",
    },
    Omission {
        reason: "a program can only read files",
        way_round: "write to standard output, and redirect that",
        names: "filesex append_file csv_write_file delete_file rename_file make_directory",
    },
    Omission {
        reason: "a program cannot start processes or reach the network",
        way_round: "run the command yourself, and pass its result in as facts or on standard input",
        names: "process socket http shell system process_create exec fork tcp_connect http_open http_get getenv",
    },
    Omission {
        reason: "threads are not supported",
        way_round: "`path --batch` spreads searches over all cores",
        names: "thread thread_create thread_join concurrent_maplist concurrent first_solution",
    },
    Omission {
        reason: "there is no debugger",
        way_round: "print with write/1 or format/2, or watch a search with `path --trace`",
        names: "trace spy gtrace guitracer",
    },
];

const OTHER_LIBRARY: Omission = Omission {
    reason: "it is not among the built-in libraries",
    way_round: "the libraries lists, apply, pairs, ordsets, assoc, rbtrees, heaps, random, aggregate and yall are built in",
    names: "",
};

pub(super) fn predicate(name: &str, arity: usize) -> Option<&'static Omission> {
    named(name).or_else(|| named(&format!("{name}/{arity}")))
}

fn named(name: &str) -> Option<&'static Omission> {
    OMISSIONS.iter().find(|omission| omission.names.split_whitespace().any(|listed| listed == name))
}

/// Why `library(Name)` is missing.
pub(super) fn library(name: &Term) -> &'static Omission {
    let first_atom =
        name.subterms().find_map(|term| if let Term::Atom(name) = term { Some(name.name()) } else { None });
    first_atom.and_then(named).unwrap_or(&OTHER_LIBRARY)
}
