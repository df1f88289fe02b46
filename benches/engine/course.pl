% The course's best-first search, between all 4,096 pairs of squares.
:- consult('../../examples/course/driver.pl').
:- consult(['../../examples/course/moves.pl', '../../examples/course/best_first.pl']).
:- consult(['../../examples/course/queue.pl', '../../examples/course/set.pl']).

run :- forall(( between(1, 64, From), between(1, 64, To) ), start(From, To)).
