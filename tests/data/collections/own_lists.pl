% Peg solitaire on a triangle, with no library: membership, removal and insertion are all written out.
start([2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21]).
goal([_]).

place(N, R, C) :- between(1, 6, R), between(1, R, C), N is R * (R - 1) // 2 + C.
jump(From, Over, To) :-
    place(From, R, C), member(DR-DC, [0-1, 1-0, 1-1, 0-(-1), -1-0, -1-(-1)]),
    R1 is R + DR, C1 is C + DC, R2 is R1 + DR, C2 is C1 + DC, place(Over, R1, C1), place(To, R2, C2).

in(X, [X|_]).
in(X, [_|T]) :- in(X, T).
without(X, [X|T], T).
without(X, [H|T], [H|R]) :- without(X, T, R).
insert(X, [], [X]).
insert(X, [H|T], [X,H|T]) :- X < H, !.
insert(X, [H|T], [H|R]) :- insert(X, T, R).

move(Pegs, Next) :-
    jump(From, Over, To), \+ in(To, Pegs), without(From, Pegs, A), without(Over, A, B), insert(To, B, Next).
