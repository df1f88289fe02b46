% The moves of a knight on a chessboard. The squares are numbered 1 to 64, row by row from the top left.

% move(From, To): one clause for each of the eight jumps. The tests keep the knight on the board.
move(From, To) :- place(From, Row, Col), Row < 6, Col < 7, To is From + 17.  % two down, one right
move(From, To) :- place(From, Row, Col), Row < 7, Col < 6, To is From + 10.  % one down, two right
move(From, To) :- place(From, Row, Col), Row > 0, Col < 6, To is From - 6.   % one up, two right
move(From, To) :- place(From, Row, Col), Row > 1, Col < 7, To is From - 15.  % two up, one right
move(From, To) :- place(From, Row, Col), Row > 1, Col > 0, To is From - 17.  % two up, one left
move(From, To) :- place(From, Row, Col), Row > 0, Col > 1, To is From - 10.  % one up, two left
move(From, To) :- place(From, Row, Col), Row < 7, Col > 1, To is From + 6.   % one down, two left
move(From, To) :- place(From, Row, Col), Row < 6, Col > 0, To is From + 15.  % two down, one left

% place(Square, Row, Col): rows and columns count from 0.
place(Square, Row, Col) :-
    Row is (Square - 1) // 8,
    Col is (Square - 1) mod 8.
