% A word ladder: the states are atoms, and a move looks at their letters.
start(cold).
goal(warm).

word(W) :- member(W, [cold, cord, card, ward, warm, word, worm, corm, bold, bald, wold, wild, mild, hard, harm]).

move(From, To) :- word(To), atom_chars(From, Old), atom_chars(To, New), one_apart(Old, New).

one_apart([X|Rest], [Y|Rest]) :- X \== Y.
one_apart([X|Xs], [X|Ys]) :- one_apart(Xs, Ys).
