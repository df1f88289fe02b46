% Missionaries and cannibals, with numbers and atoms in one list and a grammar rule for the boat.
start([5, 5, left]).
goal([0, 0, right]).

move([M, C, Side], [N, D, Other]) :-
    phrase(crew(Men, Cannibals), [_, _, _]), Men + Cannibals > 0,
    ( Side = left -> Other = right, Sign = -1 ; Other = left, Sign = 1 ),
    N is M + Sign * Men, D is C + Sign * Cannibals.

crew(0, 0) --> [].
crew(M, C) --> [_], crew(M0, C0), { M = M0, C = C0 ; M is M0 + 1, C = C0 ; M = M0, C is C0 + 1 }.

unsafe([M, C, _]) :- \+ ( between(0, 5, M), between(0, 5, C) ), !.
unsafe([M, C, _]) :- M > 0, M < C.
unsafe([M, C, _]) :- M < 5, M > C.
