% The order of best-first search, said as plainly as possible, for SWI-Prolog.
% trace_path/0 prints what `kdsearch RULES path --trace` must print.

:- module(order, [trace_path/0]).
:- dynamic best/2.

trace_path :-
    user:start(Start),
    nb_setval(age, 0),
    entry([Start], 0, Entry),
    search([Entry]).

search([]) :- writeln('Graph searched, no solution found.').
search([_-node(G, H, [State|Before])|Queue]) :-
    (   best(State, Best), Best < G
    ->  search(Queue)
    ;   \+ \+ user:goal(State)
    ->  writeln('The solution path is: '),
        reverse([State|Before], Path),
        forall(member(Step, Path), format('~q~n', [Step]))
    ;   format('Trying ~q Depth = ~w H=~w~n', [State, G, H]),
        findall(Entry, (step(State, Next, Cost), Sum is G + Cost, entry([Next,State|Before], Sum, Entry)), Entries),
        append(Entries, Queue, Unsorted),
        keysort(Unsorted, Sorted),
        search(Sorted)
    ).

% Lowest f, then highest g, then the newest; and only at a strictly lower g than before.
entry([State|Before], G, key(F, Depth, Age)-node(G, H, [State|Before])) :-
    \+ ( best(State, Best), Best =< G ),
    retractall(best(State, _)),
    assertz(best(State, G)),
    estimate(State, H),
    F is float(G + H),
    Depth is 0.0 - G,
    nb_getval(age, Older), Age is Older - 1, nb_setval(age, Age).

step(State, Next, Cost) :-
    (   current_predicate(user:move/2) -> user:move(State, Next), Cost = 1 ; user:move(State, Next, _, Cost) ),
    \+ ( current_predicate(user:unsafe/1), user:unsafe(Next) ).

estimate(State, H) :-
    (   current_predicate(user:heuristic/3) -> once(user:goal(Goal)), once(user:heuristic(State, Goal, H)) ; H = 0 ).
