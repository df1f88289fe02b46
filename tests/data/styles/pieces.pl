% Chess pieces change sides on a board of 4 by 3, whose squares hold atoms or compounds.
start([knight(w), knight(w), knight(w), empty, bishop(w), empty, empty, bishop(b), empty, knight(b), knight(b), knight(b)]).
goal([knight(b), knight(b), knight(b), empty, _, empty, empty, _, empty, knight(w), knight(w), knight(w)]).

reaches(knight(_), Rows, Columns) :- Rows * Columns =:= 2.
reaches(bishop(_), 1, 1).

move(Board, Next) :-
    nth0(From, Board, Piece, Rest), nth0(To, Board, empty),
    Rows is abs(From // 3 - To // 3), Columns is abs(From mod 3 - To mod 3), reaches(Piece, Rows, Columns),
    nth0(From, Lifted, empty, Rest), nth0(To, Lifted, _, Others), nth0(To, Next, Piece, Others).
