% Reading files and strings, and the nonterminals of dcg/basics.
:- style_check(-singleton).
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(csv)).

% Keeps the stream, whose name differs, out of the answer.
from(Text, Reader) :- setup_call_cleanup(open_string(Text, S), call(Reader, S), close(S)).
parsed(Grammar, Text, Rest) :- atom_codes(Text, Codes), phrase(Grammar, Codes, Left), atom_codes(Rest, Left).
written(Grammar, Text) :- phrase(Grammar, Codes), !, atom_codes(Text, Codes).

lines(Lines, S) :- read_line_to_string(S, Line), ( Line == end_of_file -> Lines = [] ; Lines = [Line|Rest], lines(Rest, S) ).
open_lines(A, B, C, S) :- read_line_to_codes(S, A, B), read_line_to_codes(S, C, _).
pieces(A, B, N, S) :- read_string(S, 2, A), read_string(S, N, B).
fields([E-F|Rest], S) :- read_string(S, ",\n", " ", E, F), ( E < 0 -> Rest = [] ; fields(Rest, S) ).
codes(A, B, C, D, S) :- get0(S, A), get(S, B), skip(S, x), peek_char(S, C), read_stream_to_codes(S, D).
options(T, Vs, Ns, S) :- read_term(S, T, [variables(Vs), variable_names(Ns)]).
sum(Sum, S) :- phrase_from_stream((integer(A), "+", integer(B)), S), Sum is A + B.
terms(A, B, C) :- open('terms.txt', read, S), read(S, A), read(S, B), read(S, _), read(S, C), close(S, []).
aliased(A) :- open('terms.txt', read, _, [alias(in)]), get_char(in, A), close(in).
bytes(A, B, C) :-
    open('terms.txt', read, S, [type(binary)]), peek_byte(S, A), get_byte(S, B),
    set_input(S), peek_byte(C), get_byte(C), close(S).
seen_term(T, Next) :- seeing(Old), see('terms.txt'), read(T), seen, see(Old), read(Next).
closed(Kind) :- open('terms.txt', read, S), close(S), catch(get_char(S, _), error(E, _), functor(E, Kind, _)).
saved(Text) :- current_output(Out), with_output_to(string(Text), (write(Out, outside), nl(Out), write(inside))).
nested(A, B) :- with_output_to(string(A), (current_output(Out), with_output_to(string(B), (write(Out, a), write(b))))).
device :- open('/dev/stdout', write, S), flush_output, format(S, 'device~n', []), close(S).
first_word(Word) --> string_without("(", Codes), remainder(_), { atom_codes(Word, Codes) }.

t(from("a\n\nb", lines(_))).
t(from("a\nb", open_lines(_, _, _))).
t(from("héllo", pieces(_, _, _))).
t(from(" a , b\nc", fields(_))).
t(from("a  b..xyz", codes(_, _, _, _))).
t(from("f(X, _, Y, X).", options(_, _, _))).
t(from("12+30", sum(_))).
t(terms(_, _, _)).
t(aliased(_)).
t(bytes(_, _, _)).
t(seen_term(_, _)).
t(closed(_)).
t(saved(_)).
t(nested(_, _)).
t(device).
t(open(absent, read, _)).
t(open(_, read, _)).
t(open('terms.txt', red, _)).
t(open(f(x), read, _)).
t(close(nothing)).
t(get_char(user_output, _)).
t((exists_file('terms.txt'), \+ exists_file(absent), \+ exists_file(cases))).
t(read_file_to_string('terms.txt', _, [])).
t(read_file_to_string(absent, _, [])).
t(read_file_to_codes("terms.txt", [_, _|_], [])).
t(read_file_to_terms('terms.txt', _, [tail(_)])).
t(phrase_from_file(first_word(_), 'terms.txt')).
t(phrase_from_file(first_word(_), 'terms.txt', [])).
t(csv_read_file('towns.csv', _)).
t(csv_read_file('towns.csv', _, [skip_header('#')])).
t(csv_read_file('towns.csv', _, [functor(road), match_arity(false), convert(false), case(up)])).

t(parsed((whites, integer(_), white, blank, blanks, number(_)), ' \t-12 \n\n+1.5e3x', _)).
t(parsed((float(_), ",", number(_), ",", number(_)), '3,1.5,7x', _)).
t(parsed((float(_), ",", number(_), ",", number(_)), '3.0,1.5,7.x', _)).
t(parsed(integer(_), x, _)).
t(parsed(integer(12), '123', _)).
t(parsed((digit(_), digits(_)), '123a', _)).
t(parsed((nonblank(_), nonblanks(_), blanks_to_nl), 'abc \t\n d', _)).
t(parsed(blanks_to_nl, ' x', _)).
t(parsed((string(_), ","), 'a,b,c', _)).
t(parsed((string_without(`,;`, _), [_], string_without("\n", _), eol, eol, eos), 'ab;c\n', _)).
t(parsed((alpha_to_lower(_), alpha_to_lower(_), prolog_var_name(_)), 'AbCd_1 e', _)).
t(parsed((xdigit(_), xinteger(_), " ", xdigits(_)), 'aFf 1cz', _)).
t(written((integer(-3), atom(a), number(1.5), float(2.0), xinteger(255), blanks, string(`x`)), _)).
t(parsed(sequence(digit, _), '12a', _)).
t(parsed(sequence(integer, `,`, _), '1,2;', _)).
t(parsed(sequence(integer, `,`, _), '1,2,', _)).
t(parsed((sequence(`[`, integer, (`,`, blanks), `]`, _), optional(`!`, [])), '[1, 2]!?', _)).
t(written(sequence(`[`, integer, `,`, `]`, [1, 2]), _)).
