% Goals that must hold, for built-ins that SWI-Prolog lacks or that mean something else there.
:- module(extras, [op(700, xfx, ~>)]).
:- encoding(utf8).
:- set_prolog_stack(global, limit(1)).

five(A, B, C, D, E) :- E is A + B + C + D.
overflows(Expression) :- catch(( _ is Expression, fail ), error(evaluation_error(int_overflow), _), true).

% From GNU Prolog.
holds(( findall(X, for(X, 1, 3), [1, 2, 3]), nth(1, [a, b], a), findall(S, suffix(S, [a]), [[a], []]) )).
holds(( g_read(unset, 0), g_assign(g, f(1)), g_read(g, f(1)), number_atom(12, A), A == '12' )).
holds(( cpu_time(A), user_time(B), A =< B, real_time(C), C >= 0 )).
holds(( set_seed(1), random(X), randomize, set_seed(1), random(Y), X == Y )).
holds(with_output_to(string("A b"), print('A b'))).

holds(( overflows(9223372036854775807 + 1), overflows(2 ** 64), overflows(1 << 63), overflows(-(-9223372036854775808)) )).
holds(( X is log2(8) + log(2, 8) + succ(1) + trunc(2.5), X =:= 10 )).
holds(( otherwise, rational(1), succ_or_zero(3, 2), succ_or_zero(0, 0), ord_insert([a], b, [a, b]) )).
holds(maplist(five, [1], [2], [3], [4], [10])).
holds(( aggregate_all(max(X), member(X, [a, c, b]), c), aggregate_all(min(X-Y), member(X-Y, [2-a, 1-b]), 1-b) )).
holds(( expand_term((a --> [x]), (a(S0, S) :- Body)), Body == (S0 = [x|S]) )).
holds(current_op(700, xfx, ~>)).
holds(catch(is_of_type(nosuch, 1), error(existence_error(type, nosuch), _), true)).
holds(( debug, debug(topic), nodebug(topic), get_single_char(-1) )).
holds(( leash(-all), spy(five/5), nospy(five), nospyall, trace, notrace, current_prolog_flag(debug, true), nodebug )).
holds(( with_output_to(string(S), listing), sub_string(S, 0, _, _, "five(A, B, C, D, E) :-") )).
holds(( assertz(( main(Arguments) :- nb_setval(given, Arguments) )), main, nb_getval(given, []) )).
holds(( reconsult(driver), include(driver), current_predicate(run_case/1) )).
holds(( freeze(X, true), frozen(X, Goal), Goal == freeze(X, true) )).
holds(( table(late/1), assertz(late(2)), assertz(late(1)), assertz(late(2)), findall(X, late(X), [1, 2]) )).
holds(( transpose([[a, b, c], [d, e, f]], [[a, d], [b, e], [c, f]]), transpose([], []), \+ transpose([[a], []], _) )).
holds(( tty_clear, catch(abort, '$aborted', true) )).
holds(( use_module(library(lists), except([last/2 as last, sum_list/2 as total])), last([a], a), total([1], 1) )).

halts(halt, 0).
halts(catch(halt(3), _, true), 3).
