% Clauses, global variables, flags and clocks.

dynamic(Predicates) :- declare_each_(Predicates, dynamic).
discontiguous(Predicates) :- declare_each_(Predicates, discontiguous).
thread_local(Predicates) :- declare_each_(Predicates, dynamic).
multifile(Predicates) :- declare_each_(Predicates, multifile).
compile_predicates(Predicates) :- declare_each_(Predicates, static).

declare_each_(Predicates, Property) :- \+ ( indicated_(Predicates, Name, Arity), \+ declare_(Name, Arity, Property) ).

% Each Name/Arity of a list or conjunction. A name that has a module comes as Module:Name.
indicated_(Predicates, _, _) :- var(Predicates), !, instantiation_error(Predicates).
indicated_([], _, _) :- !, fail.
indicated_([First|Rest], Name, Arity) :- !, ( indicated_(First, Name, Arity) ; indicated_(Rest, Name, Arity) ).
indicated_((First, Rest), Name, Arity) :- !, ( indicated_(First, Name, Arity) ; indicated_(Rest, Name, Arity) ).
indicated_(Inner as _, Name, Arity) :- !, indicated_(Inner, Name, Arity).
indicated_(Module:Inner, Name, Arity) :- !, indicated_(Inner, Plain, Arity), Name = Module:Plain.
indicated_(Name0/Arity0, Name, Arity) :- !, Name = Name0, Arity = Arity0.
indicated_(Name0//Shown, Name, Arity) :- !, Name = Name0, Arity is Shown + 2.
indicated_(Other, _, _) :- type_error(predicate_indicator, Other).

retractall(Head) :- make_dynamic_(Head), ( retract((Head :- _)), fail ; true ).

abolish(Predicate) :- \+ ( indicated_(Predicate, Name, Arity), \+ abolish_(Name, Arity) ).
abolish(Name, Arity) :- abolish_(Name, Arity).

current_predicate(Indicator) :-
    unqualified_(Indicator, user, Outer, Plain), ( var(Plain) -> Plain = Named/Arity ; indicated_(Plain, Named, Arity) ),
    unqualified_(Named, Outer, Module, Name),
    (   atom(Name), integer(Arity), Module \== user
    ->  ( is_listed_(Module, Name, Arity) -> true ; is_listed_(user, Name, Arity) )
    ;   is_listed_(Module, Name, Arity)
    ).
current_predicate(Name, Qualified) :-
    unqualified_(Qualified, user, Module, Head), ( nonvar(Head) -> functor(Head, Name, Arity) ; true ),
    current_predicate(Module:Name/Arity), functor(Head, Name, Arity).

is_listed_(Module, Name, Arity) :- user_predicates_(Module:any, All), member(Name/Arity, All).

% As strip_module/3, but an unbound module is skipped.
unqualified_(Term, Outer, Module, Plain) :-
    (   nonvar(Term), Term = Named:Inner
    ->  ( var(Named) -> unqualified_(Inner, Outer, Module, Plain) ; unqualified_(Inner, Named, Module, Plain) )
    ;   Module = Outer, Plain = Term
    ).

predicate_property(Qualified, Property) :-
    unqualified_(Qualified, user, Module, Head), ( var(Head) -> current_predicate(_, Module:Head) ; true ),
    functor(Head, Name, Arity), properties_(Module:Name, Arity, Properties), member(Property, Properties).

listing :- \+ ( current_predicate(Name/Arity), \+ list_(Name, Arity) ).
listing(Qualified) :-
    unqualified_(Qualified, user, Outer, Predicates),
    (   is_list(Predicates)
    ->  \+ ( member(Predicate, Predicates), \+ listing(Outer:Predicate) )
    ;   ( atom(Predicates) -> Named = Predicates ; indicated_(Predicates, Named, Arity) ),
        unqualified_(Named, Outer, Module, Name),
        (   nonvar(Name), \+ is_listed_(Module, Name, Arity)
        ->  existence_error(procedure, Predicates)
        ;   \+ ( is_listed_(Module, Name, Arity), \+ list_(Module:Name, Arity) )
        )
    ).

public(_).
redefine_system_predicate(_).
encoding(_).

initialization(Goal) :- ( defer_(Goal) -> true ; call(Goal) ).
initialization(Goal, When) :- ( When == now -> call(Goal) ; initialization(Goal) ).

style_check(Style) :- ( Style = +Name -> check_style_(Name, true) ; Style = -Name -> check_style_(Name, false) ; true ).

op(Priority, Kind, Names) :-
    (   is_list(Names)
    ->  \+ ( member(Name, Names), \+ define_operator_(Priority, Kind, Name) )
    ;   define_operator_(Priority, Kind, Names)
    ).
current_op(Priority, Kind, Name) :-
    (   nonvar(Name), \+ atom(Name), Name \== [] -> type_error(atom, Name)
    ;   nonvar(Priority), \+ integer(Priority) -> type_error(integer, Priority)
    ;   nonvar(Priority), \+ is_of_type(between(0, 1200), Priority) -> domain_error(operator_priority, Priority)
    ;   nonvar(Kind), \+ memberchk(Kind, [fx, fy, xfx, xfy, yfx, xf, yf]) -> domain_error(operator_specifier, Kind)
    ;   true
    ),
    operators_(All), member(op(Priority, Kind, Name), All).

set_prolog_flag(Flag, Value) :- must_be(nonvar, Value), set_flag_(Flag, Value).
current_prolog_flag(Flag, Value) :- flags_(All), ( atom(Flag) -> memberchk(Flag-Value, All) ; member(Flag-Value, All) ).
set_prolog_stack(_, _).
unknown(Old, New) :-
    Meanings = [trace-error, fail-fail], current_prolog_flag(unknown, Before), memberchk(Old-Before, Meanings),
    memberchk(New-After, Meanings), set_prolog_flag(unknown, After).

recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Reference) :- record_(Key, Term, Reference, Fact), asserta(Fact).
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Reference) :- record_(Key, Term, Reference, Fact), assertz(Fact).
recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, Reference) :- clause('$record'(Key, Term, Reference), true).
erase(Reference) :-
    must_be(nonvar, Reference),
    ( retract('$record'(_, _, Reference)) -> true ; existence_error(db_reference, Reference) ).

record_(Key, Term, '$record'(Number), '$record'(General, Term, '$record'(Number))) :-
    functor(Key, Name, Arity), functor(General, Name, Arity), flag('$record', Number, Number + 1).

nb_getval(Name, Value) :- ( get_global_(Name, Found) -> Value = Found ; existence_error(variable, Name) ).
b_getval(Name, Value) :- nb_getval(Name, Value).
nb_current(Name, Value) :-
    ( var(Name) -> global_names_(All), sort(All, Names), member(Name, Names) ; true ), get_global_(Name, Value).
g_assign(Name, Value) :- nb_setval(Name, Value).
g_read(Name, Value) :- ( get_global_(Name, Found) -> Value = Found ; Value = 0 ).

flag(Key, Old, New) :-
    must_be(nonvar, Key), functor(Key, Name, _), atom_concat('flag ', Name, Global),
    g_read(Global, Old), ( atom(New) -> Value = New ; Value is New ), nb_setval(Global, Value).
get_flag(Key, Value) :- flag(Key, Old, Old), Value = Old.
set_flag(Key, Value) :- flag(Key, _, Value).

get_time(Seconds) :- clocks_([_, _, Seconds|_]).
cpu_time(Milliseconds) :- clocks_([Seconds|_]), Milliseconds is truncate(Seconds * 1000).
user_time(Milliseconds) :- cpu_time(Milliseconds).
real_time(Milliseconds) :- clocks_([_, Seconds|_]), Milliseconds is truncate(Seconds * 1000).

statistics :-
    clocks_([Seconds, _, _, Inferences, Bytes]),
    format(user_error, '% ~3f seconds of CPU time for ~D inferences; ~D bytes in use~n', [Seconds, Inferences, Bytes]).
statistics(Key, Value) :-
    must_be(atom, Key), clocks_([Cpu, Wall, Epoch, Inferences, Bytes]),
    (   memberchk(Key, [runtime, cpu_time, user_time]) -> lap_(Key, Cpu * 1000, Value)
    ;   Key == walltime -> lap_(Key, Wall * 1000, Value)
    ;   Key == real_time -> lap_(Key, Epoch, Value)
    ;   memberchk(Key, [cputime, process_cputime]) -> Value = Cpu
    ;   Key == inferences -> Value = Inferences
    ;   memberchk(Key, [stack, globalused, localused, heapused]) -> Value = Bytes
    ;   memberchk(Key, [memory, core, global_stack, local_stack]) -> Value = [Bytes, 0]
    ;   domain_error(statistics_key, Key)
    ).

% The reading of a clock, and the time since it was last read.
lap_(Key, Reading, [Now, Since]) :-
    Now is truncate(Reading), atom_concat('clock ', Key, Name), flag(Name, Last, Now), Since is Now - Last.

time(Goal) :-
    clocks_(Start),
    (   catch(Goal, Ball, true)
    *-> report_time_(Start), ( var(Ball) -> true ; throw(Ball) )
    ;   report_time_(Start), fail
    ).

report_time_([Cpu0, Wall0, _, Inferences0, _]) :-
    clocks_([Cpu, Wall, _, Inferences, _]), Count is Inferences - Inferences0,
    format(user_error, '% ~D inferences, ~3f CPU in ~3f seconds~n', [Count, Cpu - Cpu0, Wall - Wall0]).
