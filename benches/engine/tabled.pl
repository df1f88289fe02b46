% Three uses of tables: least costs over a grid, a left-recursive closure, and an edit distance.
:- table cost(_, min), linked/2, distance/3.

cost(0-0, 0).
cost(R-C, Cost) :-
    cost(R0-C0, Before), member(A-B, [0-1, 1-0, 0-(-1), -1-0]), R is R0 + A, C is C0 + B,
    R >= 0, R < 200, C >= 0, C < 200, Cost is Before + 1 + (R * 7 + C * 13) mod 5.

arc(From, To) :- between(0, 599, From), member(Step, [1, 7]), To is (From * 3 + Step) mod 600.

linked(From, To) :- linked(From, Via), arc(Via, To).
linked(From, To) :- arc(From, To).

distance(I, J, D) :-
    (   ( I =:= 0 ; J =:= 0 )
    ->  D is I + J
    ;   I1 is I - 1, J1 is J - 1, distance(I1, J, A), distance(I, J1, B), distance(I1, J1, C),
        D is min(min(A, B) + 1, C + sign((I * I) mod 7 xor (J * 5) mod 7))
    ).

run :-
    cost(Square, Cost), Square == 199-199, aggregate_all(count, linked(_, _), Pairs), distance(400, 400, Distance),
    writeln([Cost, Pairs, Distance]).
