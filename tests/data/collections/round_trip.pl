% A salesman who ends in a state of another kind.
start(at(1, [1])).
goal(home).

move(at(Here, Seen), at(There, More), to(There), Km) :-
    between(1, 7, There), \+ member(There, Seen), sort([There|Seen], More), Km is Here * There mod 11.
move(at(Here, Seen), home, back, Here) :- length(Seen, 7).
