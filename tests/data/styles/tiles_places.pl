% The 15-puzzle as the place of each tile, the blank's first.
start([3/1, 0/1, 1/0, 0/2, 0/3, 0/0, 1/2, 2/2, 1/3, 2/1, 1/1, 2/3, 3/3, 2/0, 3/0, 3/2]).
goal([3/3, 0/0, 0/1, 0/2, 0/3, 1/0, 1/1, 1/2, 1/3, 2/0, 2/1, 2/2, 2/3, 3/0, 3/1, 3/2]).

move([Blank|Places], [Place|Moved]) :- select(Place, Places, Blank, Moved), distance(Blank, Place, 1).

distance(Row/Column, OtherRow/OtherColumn, D) :- D is abs(Row - OtherRow) + abs(Column - OtherColumn).

heuristic([_|Places], [_|Homes], H) :- maplist(distance, Places, Homes, Ds), sum_list(Ds, H).
