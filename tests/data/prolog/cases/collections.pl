% Ordered sets, assocs, heaps and random choices.
:- style_check(-singleton).
:- discontiguous t/1.
% A fixed stream of numbers with many repeats.
numbers(Count, Range, L) :- findall(X, ( between(1, Count, I), X is (I * I * 7919 + I * 31) mod 1009 mod Range ), L).
put(K, A, B) :- put_assoc(K, A, x, B).
drop(K, A, B) :- ( del_assoc(K, A, _, B) -> true ; B = A ).
push(P, H-N, G-M) :- M is N + 1, add_to_heap(H, P, N, I), ( N mod 3 =:= 2 -> get_from_heap(I, _, _, G) ; G = I ).
holds(Goal) :- forall(between(1, 50, _), Goal).
t((list_to_ord_set([c, a, c], A), is_ordset(A), \+ is_ordset([b, a]), ord_empty(E), ord_seteq([a], [a]))).
t((ord_memberchk(b, [a, b]), \+ ord_memberchk(b, [a, c]), \+ ord_memberchk(_, [a]))).
t((ord_add_element([a, c], b, A), ord_add_element([a], a, B), ord_del_element([a, b], a, C), ord_del_element([a], z, D), ord_selectchk(b, [a, b], E))).
t((ord_union([a, c], [b, c, d], A), ord_union([[b], [a], [b, c]], B), ord_union([a, b], [b, c], C, D))).
t((ord_subtract([a, b, c, e], [b, d, e], A), ord_intersection([a, b, d], [b, c, d], B), ord_intersection([[a, b], [b]], C), ord_symdiff([a, b], [b, c], D))).
t((ord_subset([a, c], [a, b, c]), \+ ord_subset([d], [a]), ord_disjoint([a], [b]), ord_intersect([a], [a]), ord_intersect([a, b], [b], L))).
t((empty_assoc(E), put_assoc(k, E, 1, A), put_assoc(k, A, 2, B), get_assoc(k, B, V), \+ get_assoc(j, B, _), is_assoc(B))).
t((list_to_assoc([b-2, a-1, c-3, d-4], A), assoc_to_list(A, L), assoc_to_keys(A, K), assoc_to_values(A, V), min_assoc(A, M, _), max_assoc(A, N, _))).
t((ord_list_to_assoc([a-1, b-2], A), gen_assoc(K, A, V))).
t((list_to_assoc([a-1, b-2], A), map_assoc(integer, A), map_assoc(succ, A, B), del_min_assoc(A, K, V, C), del_max_assoc(A, L, W, D))).
t((numbers(30, 100, L), foldl(put, L, t, A))).
t((numbers(200, 100, L), foldl(put, L, t, A), numbers(90, 97, M), foldl(drop, M, A, B), assoc_to_keys(B, K), writeln(K), fail)).
t((list_to_assoc([a-1, a-2], _))).
t((get_assoc(a, _, _))).
t((get_assoc(a, foo, _))).
t((empty_heap(E), \+ get_from_heap(E, _, _, _), add_to_heap(E, 2, a, H), heap_size(H, N), is_heap(H), singleton_heap(S, 1, x))).
t((list_to_heap([3-c, 1-a, 2-b, 1-z], H), heap_to_list(H, L), min_of_heap(H, P, K), min_of_heap(H, _, _, Q, M))).
t((list_to_heap([1-a, 3-c], H), list_to_heap([1-b], G), merge_heaps(H, G, M), delete_from_heap(M, P, c, D), heap_to_list(D, L), writeln(P-L), fail)).
t((numbers(100, 5, L), empty_heap(E), foldl(push, L, E-0, H-_), heap_to_list(H, Pairs), writeln(Pairs), fail)).
t((holds(( random(X), X > 0, X < 1, random(1, 3, Y), memberchk(Y, [1, 2]), random_between(1, 2, Z), memberchk(Z, [1, 2]) )))).
t((holds(( random_member(X, [a, b]), random_select(Y, [a, b], [Z]), Y \== Z, random_permutation([1, 2, 3], P), msort(P, [1, 2, 3]) )))).
t((holds(( randseq(2, 5, [A, B]), A \== B, randset(3, 3, [1, 2, 3]), ignore(maybe), maybe(1.0) )))).
t((set_random(seed(7)), random(X), set_random(seed(7)), random(Y), X == Y, writeln(same), fail)).
t((random_between(2, 1, _) ; random_member(_, []))).
t((random_between(a, 1, _))).
t((list_to_assoc([a-1], A), get_assoc(a, A, V, B, 2))).
t((list_to_rbtree([b-2, a-1], T), rb_insert(T, c, 3, U), rb_visit(U, L), rb_keys(U, K), rb_size(U, N), rb_min(U, A, _), rb_max(U, _, B), print(L/K/N/A/B), nl, fail)).
t((rb_new(E), rb_empty(E), rb_insert_new(E, k, 1, T), \+ rb_insert_new(T, k, 2, _), \+ rb_update(T, j, 2, _), rb_update(T, k, 2, U), rb_update(U, k, O, 3, V), rb_lookup(k, N, V), print(O/N), nl, fail)).
t((ord_list_to_rbtree([a-1, b-2, c-3, d-4, e-5], T), rb_delete(T, b, U), rb_delete(U, c, C, V), rb_del_min(V, K, _, W), rb_del_max(W, _, M, X), rb_in(P, Q, X), print(C/K/M/P/Q), nl, fail)).
t((empty_nb_set(S), numbers(400, 150, L), forall(member(X, L), add_nb_set(X, S)), size_nb_set(S, N), nb_set_to_list(S, M), sort(L, M), print(N), nl, fail)).
t((empty_nb_set(S), add_nb_set(f(_), S, A), add_nb_set(f(_), S, B), add_nb_set(f(a), S, C), \+ add_nb_set(z, S, false), findall(x, gen_nb_set(S, _), L), print(A/B/C/L), nl, fail)).
t((maybe(3, 3), \+ maybe(0, 3))).
