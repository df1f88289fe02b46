% Sliding tiles on two rows of five, with 0 for the blank.
move(Tiles, Next) :-
    nth0(Blank, Tiles, 0), !,
    (   Place is (Blank + 5) mod 10
    ;   Blank mod 5 > 0, Place is Blank - 1
    ;   Blank mod 5 < 4, Place is Blank + 1
    ),
    nth0(Place, Tiles, Tile),
    swap(Tiles, Tile, Next).

swap([], _, []).
swap([Old|Olds], Tile, [New|News]) :-
    ( Old =:= 0 -> New = Tile ; Old =:= Tile -> New = 0 ; New = Old ),
    swap(Olds, Tile, News).
