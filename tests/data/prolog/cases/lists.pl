% The list, apply, pairs and sorting libraries.
:- style_check(-singleton).
:- discontiguous t/1.
add(X, Y, Z) :- Z is X + Y.
add(W, X, Y, Z) :- Z is W + X + Y.
add(V, W, X, Y, Z) :- Z is V + W + X + Y.
small(X) :- X < 3.
half(X, Y) :- X mod 2 =:= 0, Y is X // 2.
by_key(Order, A-_, B-_) :- compare(Order, A, B).
by_key_keeping(Order, A-_, B-_) :- ( A < B -> Order = (<) ; Order = (>) ).
noisy(Order, A, B) :- write(A-B), write(' '), compare(Order, A, B).
t((length([a, b], A), length(B, 2), length([a|C], 3), \+ length([a], 2), \+ length([a, b|_], 1))).
t((length([a|T], N))).
t((length(a, _))).
t((length([a|b], _))).
t((length(_, a))).
t((length(_, -1))).
t((member(X, [1, 2, 3]))).
t((member(a, L))).
t((memberchk(f(X), [a, f(1), f(2)]), \+ memberchk(a, []), memberchk(z, L))).
t((append(X, Y, [1, 2]))).
t((append([[1], [], [2, 3]], L))).
t((append(_, _))).
t((prefix(P, [1, 2]))).
t((select(X, [a, b, c], R))).
t((select(x, L, [a, b]))).
t((select(b, [a, b, b], x, L))).
t((selectchk(b, [a, b, b], L), selectchk(b, [a, b, b], x, M))).
t((nextto(X, Y, [1, 2, 3]))).
t((delete([a, f(1), b, f(2)], f(_), L), delete([X, a], a, M))).
t((nth0(1, [a, b], A), nth1(1, [a, b], B), \+ nth0(2, [a, b], _), \+ nth1(0, [a], _), nth0(1, L, x))).
t((nth0(I, [a, b, a], a))).
t((nth1(I, [a, b], X))).
t((nth0(I, [a, b], X, R))).
t((nth1(2, L, x, [a, b]), nth1(1, [a, b], X, R))).
t((nth1(I, L, x, [a]))).
t((nth0(-1, [a], _))).
t((nth1(a, [a], _))).
t((last([1, 2, 3], X), \+ last([], _), same_length([a, b], L), proper_length([a], N))).
t((reverse([1, 2, 3], L))).
t((reverse(L, [1, 2]))).
t((permutation([1, 2, 3], P))).
t((permutation(P, [1, 2, 3]))).
t((flatten([a, [b, [C, []]], [[d]]], L), flatten(a, M))).
t((clumped([a, a, b, a], L))).
t((sum_list([1, 2.5], A), sumlist([], B), max_list([1, 3, 2], C), min_list([2, 1.5], D))).
t((sum_list([a], _))).
t((max_list([], _) ; min_list([], _) ; max_member(_, []))).
t((max_member(A, [a, f(x), 1]), min_member(B, [a, f(x), 1]), max_member(@=<, C, [1, 2]), min_member(@=<, D, [2, 1]))).
t((numlist(1, 4, L), numlist(2, 2, M))).
t((numlist(2, 1, L))).
t((numlist(a, 1, L))).
t((is_set([a, b]), \+ is_set([a, a]), list_to_set([b, a, B, b, B, 1, 1.0], L))).
t((subtract([a, b, c, a], [a], A), intersection([a, b, c], [c, a], B), union([a, b], [b, c], C), subset([a], [b, a]))).
t((sort([c, 1, "s", f(a), a, 1.0, c, [x], g(a, b), 0.5], A), msort([b, a, b], B), keysort([b-1, a-2, b-0, a-1], C))).
t((L = [f(2, a), f(1, b), f(2, c)], sort(1, @<, L, A), sort(1, @>=, L, B), sort(0, @>, [1, 2, 1], C), sort(2, @=<, L, D))).
t((sort(a, _))).
t((sort([a|_], _))).
t((keysort([a], _))).
t((keysort([_], _))).
t((sort(0, foo, [], _))).
t((sort(1, @<, [a, b], _))).
t((predsort(by_key, [2-a, 1-b, 2-c, 1-d, 0-e], L), predsort(by_key_keeping, [2-a, 1-b, 2-c, 1-d, 0-e, 2-f, 1-g], M))).
t((predsort(noisy, [5, 3, 4, 1, 2], L))).
t((maplist(small, [1, 2]), maplist(succ, A, [1, 2]), maplist(add, [1], [2], B), maplist(add, [1], [2], [3], C), checklist(small, [1]))).
t((maplist(member, [X, Y], [[1, 2], [a, b]]))).
t((maplist(=(x), L))).
t((foldl(add, [1, 2], 0, A), foldl(add, [1], [2], 0, B), foldl(add, [1], [2], [3], 0, C), scanl(add, [1, 2], 0, D))).
t((include(small, [1, 5, 2], A), exclude(small, [1, 5, 2], B), partition(small, [1, 5], C, D), convlist(half, [1, 2, 4], E), sublist(small, [1, 4], F))).
t((partition([X, O]>>compare(O, X, 2), [1, 2, 3], A, B, C))).
t((pairs_keys_values(A, [a], [1]), pairs_keys([a-1], B), pairs_values([a-1], C), transpose_pairs([a-2, b-1], D))).
t((map_list_to_pairs(atom_length, [ab, c], A), group_pairs_by_key([a-1, a-2, b-3, a-4], B))).
t((merge([1, 3], [2, 3], L))).
