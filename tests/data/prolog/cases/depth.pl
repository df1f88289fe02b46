% Limits on the depth of a goal.
:- discontiguous t/1.
edge(a, b). edge(b, c). edge(c, a). edge(c, d).
path(X, X, [X]).
path(X, Y, [X|P]) :- edge(X, Z), path(Z, Y, P).
safe(X, X, _).
safe(X, Y, Seen) :- edge(X, Z), \+ member(Z, Seen), safe(Z, Y, [Z|Seen]).
loop :- loop.
first(X) :- edge(X, _), !.
deepen(P, Limit) :- between(1, 9, Limit), call_with_depth_limit(path(a, d, P), Limit, R), R \== depth_limit_exceeded, !.

t(call_with_depth_limit(true, 5, _)).
t(call_with_depth_limit(fail, 5, _)).
t(call_with_depth_limit(loop, 50, _)).
t(call_with_depth_limit(edge(c, _), 1, _)).
t(call_with_depth_limit(path(a, d, _), 3, _)).
t(call_with_depth_limit(path(a, d, _), 8, _)).
t(call_with_depth_limit(safe(a, d, [a]), 20, _)).
t(call_with_depth_limit(first(_), 5, _)).
t(call_with_depth_limit(member(_, _), 3, _)).
t(call_with_depth_limit(append(_, _, [a, b, c]), 2, _)).
t(call_with_depth_limit(throw(ball), 2, _)).
t(call_with_depth_limit(true, a, _)).
t(deepen(_, _)).
