% A taxi brings passengers to the station. Each is waiting somewhere, riding or there.
start(0/0-[waiting(1/5), waiting(7/2), waiting(3/3), waiting(6/6), waiting(0/1)]).
goal(_-Passengers) :- maplist(atom, Passengers), \+ memberchk(riding, Passengers).

move(X/Y-Passengers, U/V-Passengers) :-
    member(DX/DY, [0/1, 1/0, 0/(-1), -1/0]), U is X + DX, V is Y + DY, between(0, 7, U), between(0, 7, V).
move(Place-Passengers, Place-Next) :- select(waiting(Place), Passengers, riding, Next).
move(2/2-Passengers, 2/2-Next) :- select(riding, Passengers, there, Next).

heuristic(_-Passengers, Stops) :- aggregate_all(count, member(waiting(_), Passengers), Stops).
