% Water jugs, searched with the database as the queue and the set of visited states, and reported with writef/2.
:- dynamic queue/2, visited/1.

main :- solve(4, 3, 2), solve(9, 5, 7), solve(6, 4, 3), listing(visited/1), table_of_counts.

pour(A-_, _-Y, A-Y, 'fill the first').
pour(_-B, X-_, X-B, 'fill the second').
pour(_, _-Y, 0-Y, 'empty the first').
pour(_, X-_, X-0, 'empty the second').
pour(_-B, X-Y, P-Q, 'pour across') :- D is min(X, B - Y), P is X - D, Q is Y + D.
pour(A-_, X-Y, P-Q, 'pour back') :- D is min(Y, A - X), P is X + D, Q is Y - D.

solve(A, B, Wanted) :-
    retractall(queue(_, _)), retractall(visited(_)), assert(queue(0-0, [])), assert(visited(0-0)),
    repeat,
    (   retract(queue(State, Steps))
    ->  (   State = Wanted-_
        ->  reverse(Steps, Plan), forall(nth1(N, Plan, Step-(X-Y)), writef('%3r. %16l %w, %w\n', [N, Step, X, Y]))
        ;   pour(A-B, State, Next, Step), \+ visited(Next), asserta(visited(Next)), assertz(queue(Next, [Step-Next|Steps])), fail
        )
    ;   writef("No way to measure %d.\n", [Wanted])
    ),
    !.

table_of_counts :-
    format("~`=t~24|~n~w~t~10|~w~n", [first, states]),
    forall(setof(Y, visited(X-Y), Ys), ( length(Ys, N), format("~t~d~5|~t~10|~a ~w~n", [X, N, Ys]) )).
