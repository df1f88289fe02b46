% Eight queens, one more on each move.
start([]).
goal(Queens) :- length(Queens, 8).

move(Queens, [Row|Queens]) :-
    between(1, 8, Row),
    forall(nth1(Distance, Queens, Other), (Other =\= Row, abs(Other - Row) =\= Distance)).
