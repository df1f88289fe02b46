% STRIPS: a state is the sorted list of the facts that hold.
start(S) :- findall(at(B, a), ball(B), Balls), sort([robot(a), free(left), free(right)|Balls], S).
goal(S) :- forall(ball(B), memberchk(at(B, b), S)).

ball(B) :- between(1, 12, B).
room(a). room(b).

action(go(X, Y), [robot(X)], [robot(Y)], [robot(X)]) :- room(X), room(Y), X \== Y.
action(pick(B, G), [robot(R), at(B, R), free(G)], [carry(B, G)], [at(B, R), free(G)]).
action(drop(B, G), [robot(R), carry(B, G)], [at(B, R), free(G)], [carry(B, G)]).

holds([], _).
holds([Fact|Facts], State) :- member(Fact, State), holds(Facts, State).

move(State, Next, Action, 1) :-
    action(Action, Needs, Adds, Deletes), holds(Needs, State),
    subtract(State, Deletes, Kept), union(Adds, Kept, All), sort(All, Next).
