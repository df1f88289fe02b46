% Sokoban with select/3 and msort/2, and a heuristic that goes through the boxes.
start(state(p(4,4), [p(2,3), p(3,5), p(4,3), p(5,5)])).
goal(state(_, Boxes)) :- findall(T, target(T), Targets), msort(Targets, Boxes).

target(p(1,1)). target(p(1,6)). target(p(6,1)). target(p(6,6)).
open_square(p(X,Y)) :- between(1, 6, X), between(1, 6, Y), \+ memberchk(X-Y, [3-3, 5-2]).
step(p(X,Y), DX-DY, p(X1,Y1)) :- X1 is X + DX, Y1 is Y + DY, open_square(p(X1,Y1)).

move(state(Man, Boxes), state(To, Moved)) :-
    member(Way, [1-0, -1-0, 0-1, 0-(-1)]), step(Man, Way, To),
    (   select(To, Boxes, Others)
    ->  step(To, Way, Beyond), \+ member(Beyond, Boxes), msort([Beyond|Others], Moved)
    ;   Moved = Boxes
    ).

heuristic(state(_, Boxes), H) :- distances(Boxes, 0, H).
distances([], H, H).
distances([p(X,Y)|Boxes], Sum, H) :-
    aggregate_all(min(D), (target(p(A,B)), D is abs(X - A) + abs(Y - B)), Least),
    More is Sum + Least, distances(Boxes, More, H).
