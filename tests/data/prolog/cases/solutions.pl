% All solutions, and streams of them.
:- style_check(-singleton).
:- discontiguous t/1.
age(ann, 11). age(bob, 8). age(cy, 11). age(di, 5).
e(b, 2, x). e(a, 3, y). e(b, 1, x). e(a, 3, z).
open(f(_), 1). open(g, 2). open(f(_), 3).
compiled(L, M) :- findall(X-Ys, ( age(X, A), A > 6, findall(Y, ( age(Y, B), B < A ), Ys) ), L), findall(Z, ( age(Z, _), ! ), M).
t((findall(X, age(X, _), L), findall(X, fail, M), findall(X-Y, member(X, [1, Y]), N), findall(X, age(X, 11), O, T))).
t((compiled(L, M))).
t((findall(X, _, L))).
t((findall(X, 1, L))).
t((findall(X, age(X, 8), [ann]))).
t((bagof(X, age(X, A), L))).
t((bagof(X, A^age(X, A), L))).
t((bagof(X, fail, L))).
t((bagof(N, e(K, N, T), L))).
t((bagof(N, T^e(K, N, T), L))).
t((bagof(X-Y, member(X-Y, [1-A, 2-B]), L))).
t((bagof(X, member(X, [A, B, A]), L))).
t((bagof(N, open(K, N), L))).
t((bagof(X, _, L))).
t((setof(A-X, age(X, A), L))).
t((setof(N, K^T^e(K, N, T), L))).
t((setof(K-L, setof(N, T^e(K, N, T), L), M))).
t((setof(X, ( age(X, A), A > 6 ), [First|_]))).
t((setof(X, member(X, [c, a, c, 1]), L))).
t((aggregate_all(count, age(_, _), C), aggregate_all(count, fail, Z), aggregate_all(sum(A), age(_, A), S), aggregate_all(sum(A / 2), age(_, A), F))).
t((aggregate_all(max(A), age(_, A), M), aggregate_all(min(A * 2), age(_, A), N), aggregate_all(bag(A), age(_, A), B), aggregate_all(set(A), age(_, A), S))).
t((aggregate_all(max(A, X), age(X, A), M), aggregate_all(min(A, X), age(X, A), N))).
t((aggregate_all(max(X), fail, M) ; aggregate_all(min(X, Y), fail, M))).
t((aggregate_all(r(count, sum(A), max(A)), age(_, A), R))).
t((aggregate_all(count, A, age(_, A), C))).
t((aggregate(count, X^age(X, A), C))).
t((aggregate(min(A, X), age(X, A), M), aggregate(bag(X), age(X, 11), B))).
t((limit(2, age(X, _)))).
t((limit(0, true))).
t((offset(2, age(X, _)))).
t((call_nth(age(X, _), N))).
t((call_nth(age(X, _), 3))).
t((distinct(A, age(_, A)))).
t((distinct(member(X, [1, 2, 1])))).
t((order_by([desc(A), asc(X)], age(X, A)))).
t((foreach(member(X, [1, 2]), member(X, [1, 2, 3])), \+ foreach(member(X, [1, 2]), Y = X))).
t((aggregate(sum(V), K, member(K-V, [a-1, b-1, a-1]), S))).
t((aggregate_all(count, distinct(X, ( between(1, 3000, I), X is I * I mod 1009 )), N))).
