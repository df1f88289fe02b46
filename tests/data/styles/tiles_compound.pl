% The 15-puzzle as one compound, with the blank's square beside it, and a heuristic that looks for each tile in turn.
start(14-b(5,1,3,4,2,10,6,8,13,9,7,11,14,0,15,12)).
goal(16-b(1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,0)).

move(Blank-Board, To-Next, Way, 1) :-
    member(Way/Step, [up/(-4), down/4, left/(-1), right/1]),
    To is Blank + Step,
    between(1, 16, To),
    ( abs(Step) =:= 1 -> (Blank - 1) // 4 =:= (To - 1) // 4 ; true ),
    arg(To, Board, Tile),
    Board =.. [b|Tiles],
    replace(Blank, Tile, Tiles, Filled),
    replace(To, 0, Filled, Moved),
    Next =.. [b|Moved].

replace(Place, Item, List, Changed) :- nth1(Place, List, _, Rest), nth1(Place, Changed, Item, Rest).

heuristic(_-Board, _, H) :- numlist(1, 15, Tiles), foldl(add_distance(Board), Tiles, 0, H).

add_distance(Board, Tile, H0, H) :-
    arg(Place, Board, Tile), !,
    H is H0 + abs((Place - 1) // 4 - (Tile - 1) // 4) + abs((Place - 1) mod 4 - (Tile - 1) mod 4).
