% Tabling, and rules with =>. The order of a table's answers is not defined, so they are sorted.
:- style_check(-singleton).
:- discontiguous t/1.
all(Goal, Sorted) :- findall(Goal, Goal, Found), msort(Found, Sorted).
kind_of_error(Goal, Kind) :- catch(Goal, error(Formal, _), arg(1, Formal, Kind)).
edge(a, b, 5). edge(a, c, 1). edge(c, b, 1). edge(b, a, 1). edge(b, d, 2). edge(e, e, 1).

:- table left/2, right/2, double/2.
left(X, Y) :- left(X, Z), edge(Z, Y, _).
left(X, Y) :- edge(X, Y, _).
right(X, Y) :- edge(X, Y, _).
right(X, Y) :- edge(X, Z, _), right(Z, Y).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- edge(X, Y, _).
t(all(left(a, _), _)).
t(all(left(X, X), _)).
t(all(right(_, d), _)).
t((right(a, d), \+ right(d, a), all(right(c, _), _))).
t(all(double(_, _), _)).

:- table even/1, odd/1.
even(0).
even(N) :- odd(M), M < 9, N is M + 1.
odd(N) :- even(M), N is M + 1.
t((all(odd(_), _), all(even(_), _))).

:- table fib/2.
fib(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y ).
t(fib(90, _)).

:- table sum//1.
sum(S) --> sum(A), [+], [B], { S is A + B }.
sum(S) --> [S].
t(phrase(sum(_), [1, +, 2, +, 3])).

:- table open_ended/2, once_only/0.
open_ended(f(X), X). open_ended(f(Y), Y). open_ended(g(_), 1.5). open_ended(g(_), "text").
once_only :- writeln(run).
once_only :- writeln(again).
t(aggregate_all(count, open_ended(_, _), _)).
t(open_ended(f(_), _)).
t((once_only, once_only, abolish_all_tables, once_only)).
t(aggregate_all(count, (even(N), abolish_all_tables), _)).
t(predicate_property(left(_, _), tabled)).

:- table near(_, min), far(_, max), early(_, first), late(_, last), total(_, sum), both(+, min, -).
near(a, 0).
near(Y, D) :- near(X, C), edge(X, Y, W), D is C + W.
far(a, 0).
far(Y, D) :- far(X, C), edge(X, Y, W), D is C + W, D < 20, Y \== a.
early(a, 1). early(a, 2).
late(a, 1). late(a, 2).
total(a, 1). total(a, 1). total(a, 5).
both(a, 3, x). both(a, 1, y).
t(all(near(_, _), _)).
t(near(d, _)).
t(all(far(_, _), _)).
t((early(a, _), late(a, _), total(a, _), both(a, _, _))).

:- table route(_, _, lattice(shorter/3)), least(_, po('<'/2)).
shorter(C-P, D-Q, Best) :- ( C =< D -> Best = C-P ; Best = D-Q ).
route(X, Y, W-[X, Y]) :- edge(X, Y, W).
route(X, Y, D-Q) :- route(X, Z, R), R = C-P, edge(Z, Y, W), D is C + W, append(P, [Y], Q).
least(a, 2). least(a, 1). least(a, 3).
t(route(a, d, _)).
t(least(a, _)).

:- table through/1, built/1, fragile/1, free/1.
through(0).
through(N) :- maplist(through, [M]), ( member(D, [1, 2]), M < 4 -> N is M + D ), catch(true, _, true).
built(0).
built(N) :- G = (built(M), M < 3, N is M + 1), call(G).
fragile(N) :- member(N, [1, 2]), ( nb_current(broken, true) -> throw(broken) ; true ).
free(_).
t(all(through(_), _)).
t(all(built(_), _)).
t((nb_setval(broken, true), catch(fragile(_), E, true), nb_setval(broken, false), all(fragile(_), _))).
t(kind_of_error((dif(X, a), free(X)), _)).

size([], N) => N = 0.
size([_|T], N) => size(T, M), N is M + 1.
kind(X, X, K) => K = same.
kind(f(X, [X]), _, K), X > 0 => K = positive.
kind(f(_, _), _, K) => member(K, [other, more]).
t(size([a, b], _)).
t(kind_of_error(size(_, _), _)).
t(kind(A, A, _)).
t(kind(f(1, [1]), _, _)).
t(kind(f(1, [_]), _, _)).
t(kind_of_error(kind(_, _, _), _)).
