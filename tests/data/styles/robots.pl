% Three robots that slide until something stops them, on 12x12.
start([1-1, 12-3, 5-12]).
goal([6-4|_]).

move(Robots, Next) :-
    select(Robot, Robots, Moved, Next), exclude(==(Robot), Robots, Others),
    member(Way, [0-1, 1-0, 0-(-1), -1-0]), roll(Robot, Way, Others, Moved), Moved \== Robot.

roll(X-Y, DX-DY, Others, End) :-
    U is X + DX, V is Y + DY, between(1, 12, U), between(1, 12, V),
    \+ post(U-V), \+ member(U-V, Others), !,
    roll(U-V, DX-DY, Others, End).
roll(End, _, _, End).

post(4-1). post(7-5). post(9-9). post(1-8). post(6-12).
