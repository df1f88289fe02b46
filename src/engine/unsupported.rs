//! What other Prologs have and this one leaves out, with the way round it.

use crate::term::Term;

pub(super) struct Omission {
    pub(super) reason: &'static str,
    pub(super) way_round: &'static str,
    /// Names of libraries and of predicates, with an arity where only that one is meant, separated by spaces.
    names: &'static str,
}

const OMISSIONS: [Omission; 11] = [
    Omission {
        reason: "a goal cannot be bounded in that way",
        way_round: "bound its depth with call_with_depth_limit/3, or take its answers with limit/2",
        names: "call_with_inference_limit call_with_time_limit findnsols",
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
        reason: "it is beyond the core of library(clpfd), which is all that is provided",
        way_round: "the core is #=, #\\=, #<, #>, #=<, #>=, in, ins, all_different, all_distinct, sum, label and labeling",
        names: "#<==> #==> #<== #\\/ #/\\ #\\ in_set element/3 tuples_in global_cardinality circuit/1 cumulative \
                disjoint2 automaton chain/2 lex_chain serialized scalar_product zcompare indomain fd_var fd_dom fd_inf \
                fd_sup fd_size",
    },
    Omission {
        reason: "the only constraints are dif/2, freeze/2, when/2 and the core of library(clpfd)",
        way_round: "use those, or generate values with between/3 or member/2 and then test them",
        names: "clpr clpq clpb clpz chr {} fd_domain fd_labeling fd_all_different put_attr get_attr del_attr",
    },
    Omission {
        reason: "tables have no negation of their own",
        way_round: "\\+ is sound for a tabled goal that does not depend on its caller",
        names: "tnot undefined not_exists",
    },
    Omission {
        reason: "tables are only dropped all at once",
        way_round: "call abolish_all_tables/0",
        names: "abolish_table_subgoals abolish_module_tables abolish_private_tables untable",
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
        reason: "the debugger has no window",
        way_round: "step through a query with trace/0, or watch a search with `path --html`",
        names: "gtrace guitracer",
    },
];

const OTHER_LIBRARY: Omission = Omission {
    reason: "it is not among the built-in libraries",
    way_round: "lists, apply, pairs, ordsets, assoc, heaps, random, aggregate, yall, dcg/basics and clpfd are built in",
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
