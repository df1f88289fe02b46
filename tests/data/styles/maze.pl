% A maze whose walls are asserted when it loads, with diagonal steps and the straight line as the heuristic.
:- dynamic wall/2.
:- forall((between(1, 40, X), between(1, 40, Y), X mod 4 =:= 0, (X * 7 + Y) mod 13 > 1), assertz(wall(X, Y))).

start(at(1, 1)).
goal(at(39, 38)).

move(at(X, Y), at(U, V), step(DX, DY), Cost) :-
    between(-1, 1, DX), between(-1, 1, DY), DX-DY \== 0-0,
    plus(X, DX, U), plus(Y, DY, V), between(1, 40, U), between(1, 40, V),
    not(wall(U, V)),
    Cost is sqrt(DX * DX + DY * DY).

heuristic(at(X, Y), at(U, V), H) :- H is sqrt((X - U) ** 2 + (Y - V) ** 2) * 0.99.
