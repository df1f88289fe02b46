% Lights out on 4x4, as a list of bits.
start([1,0,0,1, 0,1,1,0, 0,1,1,0, 1,0,0,1]).
goal(Lights) :- \+ memberchk(1, Lights).

move(Lights, Next) :- between(0, 15, Pressed), toggle(Lights, 0, Pressed, Next).

toggle([], _, _, []).
toggle([Light|Lights], I, Pressed, [New|Next]) :-
    (   abs(I // 4 - Pressed // 4) + abs(I mod 4 - Pressed mod 4) =< 1 -> flip(Light, New) ; New = Light ),
    succ(I, J), toggle(Lights, J, Pressed, Next).

flip(0, 1).
flip(1, 0).

heuristic(Lights, H) :- include(==(1), Lights, Lit), length(Lit, N), H is ceiling(N / 5).
