% Writing and formatting.
:- style_check(-singleton).
:- discontiguous t/1.
f(Template, Arguments) :- format(Template, Arguments), nl.
t((T = f('A b', "s", [1, 2|c], 1 + 2 * 3, '$VAR'(1), {x}), write(T), nl, print(T), nl, writeq(T), nl, writeln(T))).
t((write_canonical(f('A', 1 + 2, [a], "s")), nl, write_canonical(g(X, Y, X)), nl, display(1 + 2), nl)).
t((write_term(f('A', 1 + 2, '$VAR'(1)), [quoted(true)]), write_term(1 + 2, [ignore_ops(true)]), write_term('$VAR'(1), [numbervars(true)]), nl)).
t((write_term([a, f(b, c)], [spacing(next_argument)]), write_term(user_output, a, [fullstop(true), nl(true)]))).
t((write_term([1, 2, 3, 4, 5, 6, 7, 8], [max_depth(4)]), write_term(f(g(h(i(j)))), [max_depth(3)]), nl)).
t((write_term(f(X, Y), [variable_names(['X' = X, 'Y' = Y])]), nl)).
t((write_term(a, [foo]))).
t((write(user_output, a), writeq(user_output, 'B'), print(user_output, c), writeln(user_output, d), nl(user_output), write_canonical(user_output, 'E'), nl)).
t((current_output(S), write(S, a), format(S, '~w~n', [b]), flush_output(S), flush_output, ttyflush, flush, fail)).
t((write(nowhere, a))).
t((write(_, a))).
t((tab(3), write(a), tab(1 + 1), write(b), tab(0), tab(user_output, 1), put_char(c), put_char(user_output, d), put(101), put_code(102), nl)).
t((tab(_))).
t((tab(a))).
t((put_char(_))).
t((write_ln(a))).
t((format(hello), format("~n"), format('~w~n', one), format("~w and ~w~n", [a, [b]]), format(`codes~n`, []))).
t((f('~a|~q|~p|~k|~i~w|~~|~c~c|~3c|~s|~s', [a, 'B c', 'D', 1 + 2, skipped, e, 104, 105, 0'x, [104], "i"]))).
t((f('~d|~2d|~2d|~D|~2D|~I|~D', [42, 314, -5, 1234567, 123456789, 1000000, -123]))).
t((f('~f|~2f|~0f|~0f|~1f|~2f|~2f|~3f', [1.5, 3.14159, 2.5, 3.5, 0.25, 2, 1 / 3, -0.0005]))).
t((f('~e|~3e|~g|~g|~g', [1234.5, 0.00012, 1.5, 1000000.0, 0.00001234]))).
t((f('~8r|~16r|~16R|~2r|~*c|~2n~N.~N', [8, 255, 255, -5, 3, 0'-]))).
t((f('~w~t~10|~w', [ab, cd]), f('~t~w~10|~w', [ab, cd]), f('~t~w~t~11|~w', [ab, cd]), f('~`-t~20|', []), f('~`*t~w~`.t~9|', [x]))).
t((f('~w~t~5+~w~t~5+~w', [a, b, c]), f('~t~d~4+~t~2f~8+', [1, 2.5]), f('~w~3|~w~t~4+~w', [toolong, b, c]), f('~w~+~w', [a, b]))).
t((write(abc), f('~t~w~8|', [x]), write(abc), f('~t~w~8+', [x]), f('a~nb~t~4|c', []), f('~t~w~*|', [a, 6]), f('~w~|~t~w~3+', [ab, c]))).
t((f('~t~w~t~w~t~12|.', [a, b]), f('a\tb~t~12|c', []))).
t((format('~w', []))).
t((format('~w~n', [a, b]))).
t((format('~z', [a]))).
t((format('~d', [1.5]))).
t((format('~d', [a]))).
t((format('~2f', [a]))).
t((f('~a ~a', [1, "s"]))).
t((format(_, []))).
t((format(atom(A), '~w-~w', [a, b]), format(string(S), '~t~w~3|', [x]), format(codes(C), ab, []), format(chars(H), ab, []), format(codes(D, T), a, []))).
t((with_output_to(string(S), ( write(a), with_output_to(atom(A), write(b)), write(c) )))).
t((with_output_to(string(_), ( write(lost), fail )) ; catch(with_output_to(string(_), ( write(lost), throw(x) )), x, writeln(seen)))).
t((writef('a %w b %d c %p\n', [x, 'Y', f(z)]), writef('plain\\n'), writef('%s|%n|%r|\\l', [[104], 65, ab, 2]))).
t((writef('%5l|%5r|%6c|%5c|\n', [a, b, c, de]), writef('%w %w %t\\65\\%\n', [1]), writef("%t and %q\n", ['A', 'B']))).
t((swritef(S, '%w-%w', [a, b]), swritef(T, x), sformat(U, '~w', [a]))).
t((portray_clause(foo(X, Y, X, 'A', "s", [1, 2])), portray_clause((a(X) :- b(X), ( c -> d ; \+ e ))), portray_clause(user_output, a))).
t((ansi_format([bold], '~w~n', [a]), print_message(silent, a), debug(topic, a, []), nodebug, notrace, garbage_collect)).
t((time(member(X, [1, 2])))).
t((statistics(runtime, [A, B]), integer(A), statistics(cputime, C), float(C), statistics(inferences, D), integer(D), get_time(E), float(E), statistics(walltime, [_, _]), sleep(0), statistics, writeln(yes), fail)).
t((statistics(nothing, _))).
t((f('~t~w~t~w~t~w~t~14|.', [a, b, c]), f('~d ~D', [1 + 2, 1000 * 1000]), write(abc), f('~w~t~6+~w~t~4+|', [a, b]))).
t((writef('%2l|%2r|%2c|%3c|%1l|%1r|%1c|\n', [ab, ab, ab, ab, ab, ab, ab]))).
t((tab(1.5))).
