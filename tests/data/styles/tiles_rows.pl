% The 15-puzzle as four rows, with the blank x. Vertical moves are horizontal ones on the transposed board.
start([[5,1,3,4],[2,10,6,8],[13,9,7,11],[14,x,15,12]]).
goal([[1,2,3,4],[5,6,7,8],[9,10,11,12],[13,14,15,x]]).

move(Board, Next) :- sideways(Board, Next).
move(Board, Next) :- columns(Board, Columns), sideways(Columns, Moved), columns(Moved, Next).

sideways(Board, Next) :- select(Row, Board, Slid, Next), slide(Row, Slid).

slide(Row, Slid) :- append(Before, [x, Tile|After], Row), append(Before, [Tile, x|After], Slid).
slide(Row, Slid) :- append(Before, [Tile, x|After], Row), append(Before, [x, Tile|After], Slid).

columns([[]|_], []) :- !.
columns(Rows, [Column|Columns]) :- maplist(first_rest, Rows, Column, Rests), columns(Rests, Columns).

first_rest([First|Rest], First, Rest).

at(Board, Tile, R, C) :- nth1(R, Board, Row), nth1(C, Row, Tile).

heuristic(Board, Goal, H) :-
    findall(D, (at(Board, T, R, C), T \== x, at(Goal, T, GR, GC), D is abs(R - GR) + abs(C - GC)), Ds),
    sum_list(Ds, H).
