% A knight on 2000x2000, with the squares numbered from 1 row by row.
side(2000).

move(Square, Next) :-
    side(Side), Row is (Square - 1) // Side, Column is (Square - 1) mod Side,
    jump(Down, Across),
    Row + Down >= 0, Row + Down < Side, Column + Across >= 0, Column + Across < Side,
    Next is Square + Down * Side + Across.

jump(2, 1).    jump(1, 2).    jump(-1, 2).  jump(-2, 1).
jump(-2, -1).  jump(-1, -2).  jump(1, -2).  jump(2, -1).
