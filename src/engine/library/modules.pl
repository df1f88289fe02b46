% Loading files, and modules.

consult(Files) :- load_each_(Files, user, true, except([])).
reconsult(Files) :- consult(Files).
'[|]'(File, Files) :- consult([File|Files]).
ensure_loaded(Files) :- load_each_(Files, user, false, except([])).
use_module(Files) :- ensure_loaded(Files).
use_module(Files, Imports) :- load_each_(Files, user, false, Imports).

load_each_(Files, _, _, _) :- var(Files), !, instantiation_error(Files).
load_each_([], _, _, _) :- !.
load_each_([File|Files], Module, Again, Imports) :- !,
    load_each_(File, Module, Again, Imports), load_each_(Files, Module, Again, Imports).
load_each_(Module:Files, _, Again, Imports) :- !, load_each_(Files, Module, Again, Imports).
load_each_(File, Module, Again, Imports) :-
    ( Imports = except(Items) -> HasRest = true ; Items = Imports, HasRest = false ), must_be(list, Items),
    findall(Listed, ( member(Item, Items), imported_(Item, HasRest, Listed) ), All),
    (   File = library(Path)
    ->  file_name_(Path, Name),
        ( ( built_in_library_(Name) ; use_library_(Name) ) -> true ; existence_error(source_sink, File) ),
        \+ ( member(Original/Arity-Alias, All), Alias \== Original, Alias \== [], \+ alias_(Module, Original, Arity, Alias) )
    ;   ( atomic(File) -> Name = File ; file_name_(File, Name) ), load_(Module:Name, Again, HasRest, All)
    ).

imported_(Item, IsException, Name/Arity-Alias) :-
    Item \= op(_, _, _), indicated_(Item, Name, Arity),
    ( Item = (_ as Alias) -> true ; IsException == true -> Alias = [] ; Alias = Name ).

alias_(Module, Name, Arity, Alias) :-
    length(Arguments, Arity), Head =.. [Alias|Arguments], Goal =.. [Name|Arguments],
    retractall(Module:Head), assertz(Module:(Head :- Goal)).

built_in_library_(Name) :-
    memberchk(Name, [ aggregate, ansi_term, apply, apply_macros, assoc, backcomp, between, csv, debug, dif, error,
                      format, gensym, heaps, listing, lists, main, nb_set, occurs, ordsets, pairs, pio, pure_input,
                      random, rbtrees, readutil, solution_sequences, sort, statistics, strings, system, tabling,
                      when, writef, yall ]).

% Operators are not kept apart: one that any module declares holds for all.
module(Name, Exports) :-
    must_be(list, Exports), \+ ( member(op(Priority, Kind, Operator), Exports), \+ op(Priority, Kind, Operator) ),
    findall(Predicate, ( member(Export, Exports), imported_(Export, false, Predicate-_) ), Predicates),
    module_(Name, Predicates).

meta_predicate(Specifications) :- strip_module(Specifications, Module, Plain), mark_each_(Plain, Module).

mark_each_(Specification, Module) :-
    must_be(nonvar, Specification),
    (   Specification == [] -> true
    ;   ( Specification = (First, Rest) ; Specification = [First|Rest] ) -> mark_each_(First, Module), mark_each_(Rest, Module)
    ;   strip_module(Module:Specification, Home, Head), functor(Head, Name, Arity), mark_goals_(Home:Name, Arity, Head)
    ).

% The arguments of the library's predicates that depend on the caller's module. A number is a goal that lacks so many
% arguments, and the debugger follows it.
meta_(\+(0)).
meta_(once(0)).
meta_(ignore(0)).
meta_(not(0)).
meta_(forall(0, 0)).
meta_(foreach(0, :)).
meta_(^(?, 0)).
meta_(apply(:, ?)).
meta_(catch(0, ?, 0)).
meta_(catch_with_backtrace(0, ?, 0)).
meta_(call_cleanup(0, 0)).
meta_(setup_call_cleanup(0, 0, 0)).
meta_(assertion(:)).
meta_(time(0)).
meta_(with_output_to(?, 0)).
meta_(call_with_depth_limit(:, ?, ?)).
meta_(findall(?, 0, ?)).
meta_(findall(?, 0, ?, ?)).
meta_(bagof(?, ^, ?)).
meta_(setof(?, ^, ?)).
meta_(aggregate_all(?, 0, ?)).
meta_(aggregate_all(?, ?, 0, ?)).
meta_(aggregate(?, ^, ?)).
meta_(aggregate(?, ?, ^, ?)).
meta_(limit(?, 0)).
meta_(offset(?, 0)).
meta_(call_nth(0, ?)).
meta_(distinct(:)).
meta_(distinct(?, 0)).
meta_(order_by(?, 0)).
meta_(maplist(1, ?)).
meta_(maplist(2, ?, ?)).
meta_(maplist(3, ?, ?, ?)).
meta_(maplist(4, ?, ?, ?, ?)).
meta_(maplist(5, ?, ?, ?, ?, ?)).
meta_(checklist(1, ?)).
meta_(foldl(3, ?, ?, ?)).
meta_(foldl(4, ?, ?, ?, ?)).
meta_(foldl(5, ?, ?, ?, ?, ?)).
meta_(scanl(3, ?, ?, ?)).
meta_(include(1, ?, ?)).
meta_(exclude(1, ?, ?)).
meta_(sublist(1, ?, ?)).
meta_(partition(1, ?, ?, ?)).
meta_(partition(2, ?, ?, ?, ?)).
meta_(convlist(2, ?, ?)).
meta_(predsort(3, ?, ?)).
meta_(max_member(2, ?, ?)).
meta_(min_member(2, ?, ?)).
meta_(map_list_to_pairs(2, ?, ?)).
meta_(map_assoc(1, ?)).
meta_(map_assoc(2, ?, ?)).
meta_(>>(?, :)).
meta_(>>(?, :, ?)).
meta_(>>(?, :, ?, ?)).
meta_(>>(?, :, ?, ?, ?)).
meta_(>>(?, :, ?, ?, ?, ?)).
meta_(>>(?, :, ?, ?, ?, ?, ?)).
meta_(>>(?, :, ?, ?, ?, ?, ?, ?)).
meta_(phrase(//, ?)).
meta_(phrase(//, ?, ?)).
meta_(phrase_from_file(//, ?)).
meta_(phrase_from_file(//, ?, ?)).
meta_(phrase_from_stream(//, ?)).
meta_(sequence(3, ?, ?, ?)).
meta_(sequence(3, //, ?, ?, ?)).
meta_(sequence(//, 3, //, //, ?, ?, ?)).
meta_(optional(//, //, ?, ?)).
meta_(freeze(?, :)).
meta_(when(?, :)).
meta_(assert(:)).
meta_(asserta(:)).
meta_(assertz(:)).
meta_(retract(:)).
meta_(retractall(:)).
meta_(clause(:, ?)).
meta_(abolish(:)).
meta_(abolish(:, ?)).
meta_(dynamic(:)).
meta_(thread_local(:)).
meta_(discontiguous(:)).
meta_(multifile(:)).
meta_(table(:)).
meta_(meta_predicate(:)).
meta_(compile_predicates(:)).
meta_(current_predicate(:)).
meta_(current_predicate(?, :)).
meta_(predicate_property(:, ?)).
meta_(listing(:)).
meta_(initialization(:)).
meta_(initialization(:, ?)).
meta_(consult(:)).
meta_(reconsult(:)).
meta_(include(:)).
meta_('[|]'(:, :)).
meta_(ensure_loaded(:)).
meta_(use_module(:)).
meta_(use_module(:, ?)).
meta_(strip_module(:, ?, ?)).
