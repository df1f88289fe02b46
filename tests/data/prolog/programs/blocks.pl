% A planner for the blocks world, a road map, and a meta-interpreter that explains its proof.
main :- plan_tower, route(mill, quay), explain(linked(mill, gate)).

action(move(B, From, To), [clear(B), on(B, From), clear(To)], [on(B, To), clear(From)], [on(B, From), clear(To)]).

plan_tower :-
    list_to_ord_set([on(c, a), on(a, p), on(b, q), clear(c), clear(b), clear(r)], Start),
    length(Plan, _), plan(Start, [on(a, b), on(b, c)], [Start], Plan), !,
    forall(member(Step, Plan), ( Step =.. [Name|Arguments], upcase_atom(Name, Loud), writeq(Loud:Arguments), nl )).

plan(State, Goals, _, []) :- subset(Goals, State).
plan(State, Goals, Been, [Action|Plan]) :-
    action(Action, Needs, Adds, Deletes), maplist({State}/[Fact]>>member(Fact, State), Needs),
    arg(1, Action, Block), arg(3, Action, To), Block \== To,
    subtract(State, Deletes, Kept), append(Adds, Kept, Facts), sort(Facts, Next),
    \+ memberchk(Next, Been), plan(Next, Goals, [Next|Been], Plan).

road(mill, ford, 2.5). road(ford, gate, 1). road(mill, gate, 4). road(gate, quay, 3.25). road(ford, quay, 7).

linked(X, Y) :- road(X, Y, _).
linked(X, Z) :- road(X, Y, _), linked(Y, Z).

walk(To, To, _, [To], 0).
walk(From, To, Been, [From|Path], Cost) :-
    ( road(From, Next, Step) ; road(Next, From, Step) ), \+ member(Next, Been),
    walk(Next, To, [Next|Been], Path, Rest), Cost is Step + Rest.

route(From, To) :-
    setof(Cost-Path, walk(From, To, [From], Path, Cost), Routes),
    predsort([Order, _-A, _-B]>>( length(A, M), length(B, N), compare(Order, M-A, N-B) ), Routes, ByLength),
    forall(member(Cost-Path, ByLength), ( atomic_list_concat(Path, ' -> ', Text), format("~a~t~32|~1f km~n", [Text, Cost]) )).

prove(true, _) :- !.
prove((A, B), Depth) :- !, prove(A, Depth), prove(B, Depth).
prove(Goal, Depth) :- clause(Goal, Body), Deeper is Depth + 2, prove(Body, Deeper), tab(Depth), print(Goal), nl.

explain(Goal) :- prove(Goal, 0), writeln(proved), fail.
explain(_).
