% Pour between tubes until each holds one colour. A state is a list of stacks, each from its top.
start([[r,g,b,y], [g,p,y,r], [o,b,r,p], [y,o,g,b], [p,r,o,y], [b,g,p,o], [], []]).
goal(Tubes) :- maplist(done, Tubes).

done([]).
done([C,C,C,C]).

move(Tubes, Next, pour(I, J), 1) :-
    nth1(I, Tubes, [Colour|Below]), nth1(J, Tubes, Target), I \== J,
    takes(Target, Colour),
    replace(I, Tubes, Below, Between), replace(J, Between, [Colour|Target], Next).

takes([], _).
takes([Colour|Rest], Colour) :- length(Rest, N), N < 3.

replace(1, [_|Xs], X, [X|Xs]).
replace(N, [Y|Xs], X, [Y|Ys]) :- N > 1, M is N - 1, replace(M, Xs, X, Ys).
