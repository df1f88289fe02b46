% Walkers share one torch across a bridge. The state lists those on the near side.
pace(ant, 1). pace(bee, 2). pace(cat, 5). pace(dog, 8). pace(elk, 12).

start(near-[ant, bee, cat, dog, elk]).
goal(far-[]).

move(near-Here, far-Left, cross(Party), Time) :- party(Here, Party), ord_subtract(Here, Party, Left), slowest(Party, Time).
move(far-Here, near-More, back(Party), Time) :-
    setof(W, P^(pace(W, P), \+ memberchk(W, Here)), There),
    party(There, Party), ord_union(Here, Party, More), slowest(Party, Time).

party(Walkers, [A]) :- member(A, Walkers).
party(Walkers, [A, B]) :- member(A, Walkers), member(B, Walkers), A @< B.

slowest(Party, Time) :- aggregate_all(max(P), (member(W, Party), pace(W, P)), Time).
