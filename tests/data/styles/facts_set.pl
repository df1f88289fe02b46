% Blocks world as a sorted set of on/2 facts, whose length only the rules' meaning keeps the same.
start([on(a, floor), on(b, a), on(c, b), on(d, floor), on(e, d), on(f, e)]).
goal(State) :- subset([on(a, b), on(b, c), on(d, e)], State).

move(State, Next) :-
    member(on(Block, From), State), is_free(Block, State),
    is_free(To, State), To \== Block, To \== From,
    delete(State, on(Block, From), Rest), sort([on(Block, To)|Rest], Next).

is_free(floor, _).
is_free(Block, State) :- member(on(Block, _), State), \+ memberchk(on(_, Block), State).
