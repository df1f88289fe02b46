% Atoms, strings and characters.
:- style_check(-singleton).
:- discontiguous t/1.
t((atom_length(hello, A), atom_length('', B), atom_length(123, C), atom_length('köln', D), string_length("ab", E))).
t((atom_length(_, _))).
t((atom_length(f(x), _))).
t((atom_length(a, b))).
t((atom_chars(abc, A), atom_chars(B, [a, b]), atom_chars(12, C), atom_chars(D, ['1']), atom_chars(F, []))).
t((atom_chars(abc, [a|T]), atom_chars(ab, [a, b]))).
t((atom_chars(_, _))).
t((atom_chars(_, [a|_]))).
t((atom_chars(_, [a, f(b)]))).
t((atom_codes(abc, A), atom_codes(B, [104, 105]), atom_codes(C, "hi"), atom_codes(1.5, D))).
t((char_code(a, A), char_code(B, 98))).
t((char_code(_, _))).
t((char_code(ab, _))).
t((atom_string(a, A), atom_string(B, "b"), atom_string(42, C), string_to_atom("a", D), string_to_atom(E, e))).
t((string_chars("ab", A), string_chars(B, [a]), string_codes(abc, C), string_codes(D, [97]), text_to_string(a, E))).
t((number_codes(A, "12"), number_codes(B, " 1.5"), number_chars(C, [-, '3']), number_chars(12, D), number_codes(-1, E))).
t((number_codes(_, "1a"))).
t((number_chars(_, _))).
t((atom_number('12', A), atom_number('-1.5e3', B), atom_number('0x1f', C), \+ atom_number(abc, _), \+ atom_number('', _))).
t((atom_number(A, 1))).
t((atom_number(_, _))).
t((number_string(A, "42"), number_string(1.5, B), \+ number_string(_, "x"))).
t((name(A, "12"), name(B, "ab"), name(ab, C), name(1, D))).
t((term_to_atom(f('A', 1 + 2, "s", [a]), A), term_to_atom(B, 'g(X, Y, X)'), term_string(C, "1 + 2"), term_string(a - 'B', D))).
t((atom_to_term('p(X, Y, X)', T, Bindings), read_term_from_atom('f(x)', U, []))).
t((catch(term_to_atom(_, 'f('), error(syntax_error(_), _), writeln(bad)), fail)).
t((upcase_atom('hello wö', A), downcase_atom('ABC', B), string_upper("a", C), string_lower("A", D))).
t((atom_concat(a, b, A), atom_concat(a, B, abc), atom_concat(C, c, abc), atom_concat(1, 2, D), concat(a, b, E))).
t((atom_concat(A, B, abc))).
t((atom_concat(_, b, _))).
t((string_concat("a", b, A), string_concat(B, "c", "abc"))).
t((string_concat(A, B, "ab"))).
t((atomic_list_concat([a, 1, "s", 2.5], A), atomic_list_concat([a, b], ', ', B), atomic_list_concat([], C))).
t((atomic_list_concat(L, ',', 'a,b,,1'), atomic_list_concat([a, X], -, 'a-b'), concat_atom([a, b], Y), concat_atom([a, b], -, Z))).
t((atomic_list_concat([a, _], _))).
t((atomic_list_concat([a, f(x)], _))).
t((atomic_list_concat(_, '', abc))).
t((atomics_to_string([a, 1], S))).
t((sub_atom(abc, B, L, A, S))).
t((sub_atom(hello, 1, 3, A, S), sub_atom(hello, B, 2, 0, T), sub_atom(hello, 2, L, 1, U), sub_atom('köln', 1, 1, _, V))).
t((sub_atom(banana, B, _, A, ana))).
t((sub_atom(abc, B, 1, _, S))).
t((sub_atom(abc, B, _, 1, S))).
t((sub_atom(abc, 4, _, _, _) ; sub_atom(abc, _, 4, _, _) ; sub_atom(abc, 0, 1, _, b))).
t((sub_atom(_, _, _, _, _))).
t((sub_atom(abc, a, _, _, _))).
t((sub_string("hello", 1, 3, _, S), string_code(1, "abc", C))).
t((split_string("a,b,,c", ",", "", A), split_string(" a b ", "", " ", B), split_string("/a//b/", "/", "/", C))).
t((split_string("a, b , c", ",", " ", A), split_string("  a   b ", " ", " ", B), split_string("", ",", "", C))).
t((split_string("a, ,b", ",", " ", A), split_string(" a b ", " ", "", B))).
t((normalize_space(atom(A), "  a \n  b  "))).
t((member(C, [a, 'A', '1', ' ', '_', !]), findall(T, ( member(T, [alpha, alnum, digit, space, white, upper, lower, punct, csym, csymf, graph]), char_type(C, T) ), L))).
t((char_type('7', digit(W)), code_type(0'a, alpha), char_type(f, xdigit(X)), code_type(0'5, digit(Y)))).
t((char_type('A', upper(A)), char_type(a, lower(B)), char_type(C, upper(a)), code_type(0'A, upper(D)))).
t((char_type(a, to_lower(A)), char_type('A', to_lower(B)), char_type(a, to_upper(C)), char_type('A', to_upper(D)))).
t((char_type(X, digit(5)))).
t((gensym(node, A), gensym(node, B), reset_gensym(node), gensym(node, C))).
t((char_type(A, to_lower('A')), char_type(B, to_upper(a)), fail ; char_type(b, to_lower(b)))).
t((string_to_list("ab", L))).
