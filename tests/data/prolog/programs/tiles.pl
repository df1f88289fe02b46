% The 8-puzzle by A* over a heap and an assoc, and by iterative deepening over a grammar.
:- use_module(library(heaps)).
:- op(700, xfx, becomes).

main :-
    Start = [1, 3, 6, 5, 0, 2, 4, 7, 8],
    a_star(Start, Moves, Expanded), format("~w after ~D states~n", [Moves, Expanded]),
    once(( length(Plan, _), phrase(plan(Start), Plan) )), print(Plan), nl,
    foldl([Move, From, To]>>(slide(Move, From becomes To), draw(To)), Plan, Start, _).

goal([1, 2, 3, 4, 5, 6, 7, 8, 0]).

slide(Move, From becomes To) :-
    nth0(Blank, From, 0), member(Move/Step, [up/ -3, down/3, left/ -1, right/1]),
    Other is Blank + Step, between(0, 8, Other), ( abs(Step) =:= 1 -> Other // 3 =:= Blank // 3 ; true ),
    nth0(Other, From, Tile), select(0, From, x, Marked), select(Tile, Marked, 0, Moved), select(x, Moved, Tile, To).

manhattan(State, H) :-
    aggregate_all(sum(D), ( nth0(I, State, T), T > 0, D is abs(I // 3 - (T - 1) // 3) + abs(I mod 3 - (T - 1) mod 3) ), H).

a_star(Start, Moves, Expanded) :-
    singleton_heap(Open, 0, Start-[]), empty_assoc(Closed), nb_setval(expanded, 0),
    expand(Open, Closed, Back), reverse(Back, Moves), nb_getval(expanded, Expanded).

expand(Open0, Closed0, Moves) :-
    get_from_heap(Open0, F, State-Back, Open1),
    (   goal(State) -> Moves = Back
    ;   get_assoc(State, Closed0, _) -> expand(Open1, Closed0, Moves)
    ;   put_assoc(State, Closed0, F, Closed), nb_getval(expanded, N), succ(N, M), nb_setval(expanded, M),
        atomic_list_concat(State, Shown), format("f=~w~t~6|~a~n", [F, Shown]), length([_|Back], G),
        findall(P-(Next-[Move|Back]), ( slide(Move, State becomes Next), manhattan(Next, H), P is G + H ), Children),
        list_to_heap(Children, New), merge_heaps(Open1, New, Open), expand(Open, Closed, Moves)
    ).

plan(State) --> { goal(State) }.
plan(State) --> [Move], { slide(Move, State becomes Next) }, plan(Next).

draw(State) :- format("~w ~w ~w~n~w ~w ~w~n~w ~w ~w~n~n", State).
