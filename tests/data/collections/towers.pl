% Hanoi with named discs, whose order is a table.
start(pegs([tiny, small, middle, large, huge, vast, giant], [], [])).
goal(pegs([], [], _)).

size(tiny, 1). size(small, 2). size(middle, 3). size(large, 4). size(huge, 5). size(vast, 6). size(giant, 7).
lift([Disc|From], To, From, [Disc|To]) :- ( To = [Top|_] -> size(Disc, A), size(Top, B), A < B ; true ).

move(pegs(A, B, C), pegs(A1, B1, C)) :- lift(A, B, A1, B1) ; lift(B, A, B1, A1).
move(pegs(A, B, C), pegs(A1, B, C1)) :- lift(A, C, A1, C1) ; lift(C, A, C1, A1).
move(pegs(A, B, C), pegs(A, B1, C1)) :- lift(B, C, B1, C1) ; lift(C, B, C1, B1).
