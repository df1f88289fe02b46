% A river crossing in which each bank is a list of names, in the order they came.
start(banks(left, [wolf, goat, cabbage, goose, beans], [])).
goal(banks(right, [], _)).

move(banks(left, L, R), banks(right, L1, R1)) :- ferry(L, R, L1, R1).
move(banks(right, L, R), banks(left, L1, R1)) :- ferry(R, L, R1, L1).

ferry(From, To, From, To).
ferry(From, To, Rest, [A|To]) :- select(A, From, Rest).
ferry(From, To, Rest, [A,B|To]) :- select(A, From, Others), select(B, Others, Rest).

eats(wolf, goat). eats(goat, cabbage). eats(goose, beans).
unsafe(banks(Side, L, R)) :- ( Side == left -> Alone = R ; Alone = L ), eats(A, B), member(A, Alone), member(B, Alone).
