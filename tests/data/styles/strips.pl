% A planner's operators over an ordered set of facts.
start([clear(b), clear(c), empty, on(a, table), on(b, table), on(c, a)]).
goal(State) :- subset([on(a, b), on(b, c)], State).

move(State, Next, Action, 1) :-
    operator(Action, Needs, Adds), holds(Needs, State),
    subtract(State, Needs, Kept), append(Adds, Kept, Facts), sort(Facts, Next).

holds([], _).
holds([Fact|Facts], State) :- member(Fact, State), holds(Facts, State).

operator(lift(X), [empty, clear(X), on(X, table)], [holding(X)]).
operator(unstack(X, Y), [empty, clear(X), on(X, Y)], [holding(X), clear(Y)]) :- member(Y, [a, b, c]).
operator(drop(X), [holding(X)], [empty, clear(X), on(X, table)]).
operator(stack(X, Y), [holding(X), clear(Y)], [empty, clear(X), on(X, Y)]).
