% The start lists its boxes in no order, and they are sorted only once one is pushed.
start(s(1-1, [3-3, 2-2, 2-3])).
goal(s(_, [1-1, 1-4, 4-4])).

step(R-C, DR-DC, S-D) :- S is R + DR, D is C + DC, between(1, 4, S), between(1, 4, D).
move(s(Man, Boxes), s(To, Moved)) :-
    member(Way, [1-0, -1-0, 0-1, 0-(-1)]), step(Man, Way, To),
    (   select(To, Boxes, Others)
    ->  step(To, Way, Beyond), \+ member(Beyond, Boxes), sort([Beyond|Others], Moved)
    ;   Moved = Boxes
    ).
