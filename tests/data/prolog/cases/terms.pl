% Types, order, and building and changing terms.
:- style_check(-singleton).
:- discontiguous t/1.
sample([_, a, [], 1, 9223372036854775807, 1.5, "s", f(x), [a]]).
passing(Test, L) :- sample(S), include(Test, S, L).
compiled(X, L) :-
    findall(N, ( var(X), N = var ; nonvar(X), N = nonvar ; atom(X), N = atom ; number(X), N = number
               ; integer(X), N = integer ; float(X), N = float ; atomic(X), N = atomic ; compound(X), N = compound
               ; callable(X), N = callable ; is_list(X), N = is_list ; string(X), N = string ; ground(X), N = ground ), L).
t((sample(S), member(X, S), compiled(X, L))).
t((member(T, [var, nonvar, atom, number, integer, float, atomic, compound, callable, rational]), passing(T, L))).
t((f(X, b) = f(a, Y))).
t((f(X, X) = f(a, b))).
t((1 = 1.0 ; "a" = a ; 1.5 = 1.5, "a" = "a")).
t((f(X, b) \= f(a, c), \+ f(X) \= f(a))).
t((f(X) == f(X), f(X) \== f(Y), 1 \== 1.0)).
t((a @< b, f(a) @> z, 1 @=< 1, g(a) @>= f(a), 1.0 @< 1, f(a, a) @> g(b))).
t((compare(A, 1, 2), compare(B, f(x), f(x)), compare(C, b, "c"), compare(D, [1, 2], [1, 3]))).
t((compare(foo, 1, 2))).
t((compare(1, 1, 2))).
t((X = f(X), Y = f(Y), X = Y, X == Y, cyclic_term(X), \+ acyclic_term(X), writeln(yes), fail)).
t((unify_with_occurs_check(X, f(X)) ; unify_with_occurs_check(f(X, Y), f(Y, a)))).
t((f(X, Y) =@= f(Y, X), f(X, X) \=@= f(X, Y), ?=(a, b), \+ ?=(X, a))).
t((subsumes_term(f(_), f(a)), \+ subsumes_term(f(a), f(_)), \+ subsumes_term(f(X, X), f(_, _)))).
t((functor(f(a, b), N, A), functor(T, g, 2), functor(1.5, M, B), functor(U, a, 0), functor([a], L, C))).
t((functor(T, '[|]', 2), T = [a|b])).
t((functor(_, _, 1))).
t((functor(_, f, _))).
t((functor(_, f(a), 1))).
t((functor(_, 1, 1))).
t((functor(_, f, -1))).
t((arg(2, f(a, b), X), \+ arg(0, f(a), _), \+ arg(2, f(a), _))).
t((arg(N, f(a, b, a), a))).
t((arg(x, f(a), _))).
t((arg(1, a, _))).
t((f(a, B) =.. L, T =.. [g, 1], U =.. [a], 1 =.. M, [a] =.. N)).
t((_ =.. _)).
t((_ =.. [])).
t((_ =.. [1, 2])).
t((_ =.. [f|_])).
t((_ =.. [f(a), b])).
t((copy_term(f(X, Y, X, 1.5, "s"), C), duplicate_term(g(X), D))).
t((term_variables(f(X, g(Y, X), [Z]), L))).
t((T = f(X, Y, X), numbervars(T, 23, End))).
t((numbervars(f(X, Y)))).
t((numbervars(f(_), a, _))).
t((compound_name_arity(f(a), N, A), compound_name_arguments(T, g, [1]))).
t((compound_name_arity(a, _, _))).
t((sub_term(X, f(a, g(b))))).
t((term_hash(f(a), A), term_hash(f(a), B), A == B, integer(A), term_hash(f(_), C), var(C), writeln(yes), fail)).
t((T = f(a, b), duplicate_term(T, U), ( setarg(1, U, z), writeln(U), fail ; writeln(U) ))).
t((duplicate_term(f(a), U), ( member(X, [g(1), h(_)]), nb_setarg(1, U, X), fail ; true ))).
t((setarg(3, f(a), x))).
t((must_be(integer, a))).
t((must_be(positive_integer, 0))).
t((must_be(list, [a|_]))).
t((must_be(list, a))).
t((must_be(list(integer), [1, a]))).
t((must_be(oneof([a]), b))).
t((must_be(between(1, 2), 3))).
t((must_be(atom, _))).
t((must_be(nonneg, a))).
t((must_be(callable, a), is_of_type(boolean, true))).
t((type_error(a, b))).
t((domain_error(a, b))).
t((existence_error(a, b))).
t((permission_error(a, b, c))).
t((instantiation_error(_))).
t((dif(a, b), \+ dif(f(X), f(X)), dif(f(_, a), f(_, b)))).
t((subsumes_chk(f(_), f(a)))).
t((msort([a, [], "z", 'Z', 1, {}, '$x'], L), compare(O, [], 'A'))).
t((sqrt(9, R), X is 2 500 000)).
