% Cars that slide along their own row or column, and may not overlap.
start([car(a, across, 2, 3/1), car(b, down, 3, 1/3), car(c, down, 2, 1/5), car(d, across, 3, 4/2),
       car(e, down, 2, 5/1), car(f, across, 2, 6/4), car(g, down, 3, 3/6), car(h, across, 2, 1/1)]).
goal([car(a, _, _, 3/5)|_]).

move(Cars, Next) :-
    select(car(Name, Way, Size, From), Cars, Others), member(Step, [-1, 1]), along(Way, From, Step, To),
    Moved = car(Name, Way, Size, To),
    forall(covers(Moved, R/C), (between(1, 6, R), between(1, 6, C))),
    \+ ( covers(Moved, Square), member(Other, Others), covers(Other, Square) ),
    msort([Moved|Others], Next).

covers(car(_, Way, Size, First), Square) :- Last is Size - 1, between(0, Last, Step), along(Way, First, Step, Square).

along(across, R/C, Step, R/D) :- D is C + Step.
along(down, R/C, Step, S/C) :- S is R + Step.
