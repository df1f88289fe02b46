% The shortest round of some towns. A state is where we are and the towns that are left.
start(at(0, Towns)) :- numlist(1, 14, Towns).
goal(at(0, [])).

distance(A, B, D) :- D is 1 + (A * A * 7 + B * B * 7 + A * B * 13) mod 53.
move(at(A, Left), at(B, Rest), B, D) :- member(B, Left), delete(Left, B, Rest), distance(A, B, D).
move(at(A, []), at(0, []), home, D) :- A > 0, distance(A, 0, D).
