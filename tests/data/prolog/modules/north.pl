% A module whose helpers have the names of those in south.pl, and of the library's.
:- module(north, [one/1, each/2, twice/1, seen/1, note/1, greeting//0, reach/1, best/1, keys/1, late/1, op(700, xfx, ~>)]).
:- meta_predicate twice(0).
:- dynamic seen/1, own/1.
:- table reach/1, cost(_, lattice(lower/3)).
:- initialization(assertz(own(started))).

helper(1).
append(mine, mine, mine).
one(X-Y) :- helper(X), append(Y, _, _).
double(X, Y) :- Y is 2 * X.
each(Xs, Ys-Zs) :- maplist(double, Xs, Ys), G = (helper(H), Zs = H), call(G), forall(helper(K), K =:= 1).
twice(Goal) :- Goal, call(Goal).
note(X) :- assertz((seen(X) :- helper(_))), assertz(own(X)).
greeting --> word, { helper(1) }.
word --> [hello].
reach(X) :- helper(X) ; reach(Y), Y < 3, X is Y + 1.
lower(A, B, C) :- C is min(A, B).
cost(a, 3). cost(a, 2).
best(X) :- cost(a, X).
pair(a, 1). pair(b, 2).
keys(Ks-Ls) :- setof(K, V^pair(K, V), Ks), foldl([X, A, B]>>(helper(H), B is A + X * H), [1, 2], 0, Ls).
late(X) :- from_user(X).
user:planted(X) :- helper(X), !.
