% Lights out, as the set of the lamps that are lit, made anew by findall/3 and setof/3.
start([1-1, 1-4, 2-2, 3-1, 3-4, 4-3, 4-5]).
goal([]).

lamp(R-C) :- between(1, 4, R), between(1, 5, C).
near(R-C, S-D) :- lamp(S-D), abs(R - S) + abs(C - D) =< 1.
move(Lit, Next) :-
    lamp(Pressed),
    findall(L, (member(L, Lit), \+ near(Pressed, L)), Stay),
    findall(L, (near(Pressed, L), \+ memberchk(L, Lit)), New),
    append(Stay, New, All), list_to_ord_set(All, Next).
