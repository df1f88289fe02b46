% The 15-puzzle with no if-then-else: a clause for each case, and a place found by counting.
start([5,1,3,4,2,10,6,8,13,9,7,11,14,0,15,12]).
goal([1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,0]).

move(State, Next) :-
    place(0, State, Blank), neighbour(Blank, Square), place(Tile, State, Square),
    substitute(0, x, State, A), substitute(Tile, 0, A, B), substitute(x, Tile, B, Next).

place(X, [X|_], 0).
place(X, [_|Xs], N) :- place(X, Xs, M), N is M + 1.

neighbour(A, B) :- between(0, 15, B), apart(A, B, 1).

apart(A, B, D) :- D is abs(A // 4 - B // 4) + abs(A mod 4 - B mod 4).

substitute(_, _, [], []).
substitute(Old, New, [Old|Xs], [New|Ys]) :- substitute(Old, New, Xs, Ys).
substitute(Old, New, [X|Xs], [X|Ys]) :- X \= Old, substitute(Old, New, Xs, Ys).

heuristic(State, Goal, H) :- total(Goal, 0, State, 0, H).

total([], _, _, H, H).
total([0|Tiles], Home, State, H0, H) :- Next is Home + 1, total(Tiles, Next, State, H0, H).
total([Tile|Tiles], Home, State, H0, H) :-
    Tile > 0, place(Tile, State, Square), apart(Home, Square, D),
    H1 is H0 + D, Next is Home + 1, total(Tiles, Next, State, H1, H).
