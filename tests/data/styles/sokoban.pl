% Pushing boxes round a room that is drawn in text.
room([`########`, `#......#`, `#......#`, `#...#..#`, `#......#`, `########`]).

start(s(1/1, [2/2, 2/4, 3/3])).
goal(s(_, [1/5, 3/1, 4/6])).

floor(R/C) :- room(Rows), nth0(R, Rows, Row), nth0(C, Row, 0'.).

step(up, R/C, S/C) :- S is R - 1.
step(down, R/C, S/C) :- S is R + 1.
step(left, R/C, R/D) :- D is C - 1.
step(right, R/C, R/D) :- D is C + 1.

move(s(Keeper, Boxes), s(Ahead, Moved), Way, 1) :-
    step(Way, Keeper, Ahead), floor(Ahead),
    (   selectchk(Ahead, Boxes, Others)
    ->  step(Way, Ahead, Beyond), floor(Beyond), \+ memberchk(Beyond, Others), sort([Beyond|Others], Moved)
    ;   Moved = Boxes
    ).

heuristic(s(_, Boxes), s(_, Targets), H) :- maplist(nearest(Targets), Boxes, Distances), sumlist(Distances, H).

nearest(Targets, R/C, Least) :- findall(D, (member(S/T, Targets), D is abs(R - S) + abs(C - T)), Ds), min_list(Ds, Least).
