% Reading. The input is input.txt.
:- style_check(-singleton).
:- discontiguous t/1.
:- prompt(_, '').
t((read(A), read(user_input, B), read(C))).
t((read_term(T, [variable_names(Names)]), current_input(S), read_term(S, U, []), numbervars(T, 0, _), print(T-U = Names), nl, fail)).
t((catch(read(_), error(syntax_error(_), _), writeln(bad)), fail)).
t((peek_char(A), get_char(B), peek_code(C), get_code(D), get0(E), get_char(user_input, F), get(G), get_char(H))).
t((read_line_to_string(user_input, A), read_line_to_codes(user_input, B))).
t((skip(;), read(T), skip(10))).
t((read(nowhere, _))).
t((at_end_of_stream, read(T), get_char(C), get_code(D), read_line_to_string(user_input, E))).
t((see(user), seen, tell(user), told, set_input(user_input), set_output(user_output), seeing(_S), telling(_T), set_stream(user_output, buffer(false)), prompt1(''), put_code(user_output, 65), nl, fail)).
t((at_end_of_stream(user_input), peek_char(user_input, A), peek_code(user_input, B), get_code(user_input, C))).
