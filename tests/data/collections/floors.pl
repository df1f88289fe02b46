% Generators and chips again, with an ordered set for each floor.
start(1-[[chip(a), chip(b), gen(a), gen(b), gen(c)], [chip(c)], [chip(d), gen(d)], []]).
goal(_-[[], [], [], _]).

load(Floor, [A]) :- member(A, Floor).
load(Floor, [A,B]) :- member(A, Floor), member(B, Floor), A @< B.
put(N, Old, Floor, New) :- nth1(N, Old, _, Rest), nth1(N, New, Floor, Rest).

move(F-Floors, T-Next) :-
    between(1, 4, F0), F = F0, member(D, [1, -1]), T is F0 + D, nth1(F0, Floors, Here), nth1(T, Floors, There),
    load(Here, Load), ord_subtract(Here, Load, Left), ord_union(There, Load, Joined),
    put(F0, Floors, Left, Between), put(T, Between, Joined, Next).

unsafe(_-Floors) :- member(Floor, Floors), member(chip(X), Floor), \+ memberchk(gen(X), Floor), memberchk(gen(_), Floor).
