% The 8-puzzle with operators for a board, and a count of misplaced tiles that has 2^9 answers.
start(4/1/3/7/2/6/0/5/8).
goal(1/2/3/4/5/6/7/8/0).

cells(A/B/C/D/E/F/G/H/I, [A,B,C,D,E,F,G,H,I]).

move(State, Next) :-
    cells(State, Cells), nth1(From, Cells, 0), ( edge(From, To) ; edge(To, From) ),
    nth1(To, Cells, Tile), findall(Y, (member(X, Cells), swapped(Tile, X, Y)), Moved), cells(Next, Moved).

swapped(Tile, X, Y) :- ( X == 0 -> Y = Tile ; X == Tile -> Y = 0 ; Y = X ).

edge(1,2). edge(2,3). edge(4,5). edge(5,6). edge(7,8). edge(8,9).
edge(1,4). edge(4,7). edge(2,5). edge(5,8). edge(3,6). edge(6,9).

heuristic(State, Goal, H) :- cells(State, Xs), cells(Goal, Ys), wrong(Xs, Ys, H).

wrong([], [], 0).
wrong([0|Xs], [_|Ys], H) :- wrong(Xs, Ys, H).
wrong([X|Xs], [X|Ys], H) :- wrong(Xs, Ys, H).
wrong([_|Xs], [_|Ys], H) :- wrong(Xs, Ys, H0), H is H0 + 1.
