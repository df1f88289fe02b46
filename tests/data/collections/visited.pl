% A walk that keeps its squares in the order they were visited, and enters none twice.
start([1-1]).
goal(Walk) :- length(Walk, 9).

move([Row-Col|Rest], [Row1-Col1, Row-Col|Rest]) :-
    member(Down/Across, [0/1, 1/0, 0/(-1), -1/0]),
    Row1 is Row + Down, Col1 is Col + Across,
    between(1, 3, Row1), between(1, 3, Col1),
    \+ member(Row1-Col1, Rest).
