% Types, flags, global variables, and built-ins in their rarer modes.
:- style_check(-singleton).
:- discontiguous t/1.
:- dynamic fixed/1.
fixed(1).
:- compile_predicates([fixed/1]).
types(Term, Types) :-
    findall(T, ( member(T, [ any, atom, symbol, atomic, constant, callable, char, code, chars, codes, text, string, compound,
                             float, integer, negative_integer, nonneg, positive_integer, number, rational, boolean, pair,
                             list, proper_list, list(integer), list_or_partial_list, between(1, 5), between(0.0, 2.0),
                             oneof([a, 1]), ground, var, nonvar, acyclic, cyclic ]), is_of_type(T, Term) ), Types).
count :- nb_getval(tally, T), arg(1, T, N), M is N + 1, nb_setarg(1, T, M).

t((member(X, [a, ab, -3, 3, 1.5, "s", [], [a], [97], [a|_], a-b, true, _]), types(X, _))).
t(must_be(nosuch, 1)).
t(must_be(chars, [a, 1])).
t(must_be(codes, a)).
t(must_be(list(integer), [1|_])).
t(must_be(list(integer), [a])).
t(must_be(between(1, 5), 7)).
t(must_be(between(1, 5), a)).
t(must_be(oneof([a]), b)).
t(must_be(negative_integer, 1)).
t(must_be(positive_integer, a)).
t(must_be(boolean, 1)).
t(must_be(text, f(x))).
t((nb_setval(tally, t(0, [])), ( between(1, 3, _), count, fail ; nb_getval(tally, _) ))).
t((nb_getval(tally, T), nb_setarg(2, T, f([x])), garbage_collect, fail ; nb_getval(tally, _))).
t((nb_getval(tally, T), setarg(1, T, gone), fail ; nb_getval(tally, _))).
t((nb_setval(mine, 1), findall(V, ( nb_current(K, V), K == mine ), _))).
t((current_prolog_flag(integer_rounding_function, _), current_prolog_flag(char_conversion, _), current_prolog_flag(debug, _))).
t((set_prolog_flag(unknown, warning), current_prolog_flag(unknown, F), \+ nosuch, set_prolog_flag(unknown, error))).
t((fixed(_), assertz(fixed(2)))).
t(ord_intersection([a, b], [b, c], _, _)).
t(sort([2, 1], @>=, [a-f(1), b-f(3), c-f(2)], _)).
t(format('~@|~W~n', [write(x), 'A'+[1, 2], [quoted(true), spacing(next_argument)]])).
t(findall(I-C, string_code(I, "ab", C), _)).
t((string_lines("x\ny\n", _), string_lines("x\n\ny", _), string_lines(_, ["a", "b"]))).
t(current_op(1201, _, _)).
t(current_op(a, _, _)).
t(current_op(_, yyy, _)).
t(current_op(_, _, 1)).
t(atom_codes(_, [0'a|_])).
t(atom_codes(_, [a, 1.5])).
t(atom_codes(_, [-1])).
t(atom_codes(_, f(x))).
t(atom_codes(f(x), _)).
t(atom_chars(_, [a, bc])).
t(atom_chars(_, [a|b])).
t(number_codes(_, [0'1|_])).
t(number_codes(_, "1a")).
t(number_codes(_, f(x))).
t(number_codes(a, _)).
t(number_codes(_, [0'1, f(x)])).
t(sub_atom(f(x), _, _, _, _)).
t(sub_atom(abc, a, _, _, _)).
t(sub_atom(abc, _, a, _, _)).
t(sub_atom(abc, _, _, a, _)).
t(sub_atom(abc, _, _, _, f(x))).
t(sub_atom(abc, -1, _, _, _)).
t(sub_string("abc", _, -1, _, _)).
t(string_code(0, "abc", _)).
t(atomic_list_concat([a, _], ab)).
t(sub_atom([a], _, _, _, _)).
t(read_term(_, _)).
t(read_term(_, a)).
t(read_term(_, [_])).
t(read_term(_, [variables(_)|_])).
