% Output. The streams are user_output and user_error.

tell(Stream) :-
    must_be(nonvar, Stream),
    ( catch(set_output(Stream), error(existence_error(_, _), _), fail) -> true ; open(Stream, write, To), set_output(To) ).
telling(Stream) :- current_output(Current), ( Current == user_output -> Stream = user ; Stream = Current ).
told :- set_output(user_output).
set_stream(_, _).

format(Template) :- format_stream_(current_output, Template, []).
format(Template, Arguments) :- format_stream_(current_output, Template, Arguments).
format(Output, Template, Arguments) :-
    (   compound(Output)
    ->  format_string_(Text, Template, Arguments), deliver_(Output, Text)
    ;   format_stream_(Output, Template, Arguments)
    ).
sformat(Text, Template, Arguments) :- format_string_(Text, Template, Arguments).

with_output_to(Output, Goal) :-
    must_be(nonvar, Output), start_capture_,
    ( call(Goal) -> finish_capture_(Text), deliver_(Output, Text) ; finish_capture_(_), fail ).

deliver_(atom(Atom), Text) :- !, atom_string(Made, Text), Atom = Made.
deliver_(string(String), Text) :- !, String = Text.
deliver_(codes(Codes), Text) :- !, string_codes(Text, Codes).
deliver_(codes(Codes, Tail), Text) :- !, string_codes(Text, Front), append(Front, Tail, Codes).
deliver_(chars(Characters), Text) :- !, string_chars(Text, Characters).
deliver_(Output, _) :- domain_error(output_sink, Output).

nl(Stream) :- format_stream_(Stream, '~n', []).
write(Stream, Term) :- format_stream_(Stream, '~w', [Term]).
print(Stream, Term) :- format_stream_(Stream, '~p', [Term]).
writeln(Stream, Term) :- format_stream_(Stream, '~w~n', [Term]).
writeq(Stream, Term) :- format_stream_(Stream, '~q', [Term]).
write_ln(Term) :- writeln(Term).
display(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).
write_term(Term, Options) :- write_term(current_output, Term, Options).
portray_clause(Clause) :- portray_clause(current_output, Clause).
write_canonical(Term) :- write_canonical(current_output, Term).
write_canonical(Stream, Term) :- format_stream_(Stream, '~k', [Term]).
flush_output(_) :- flush_output.
ttyflush :- flush_output.
flush :- flush_output.
ansi_format(_, Template, Arguments) :- format(Template, Arguments).

tab(Count) :- tab(current_output, Count).
tab(Stream, Count) :-
    Value is Count, ( integer(Value) -> Spaces is max(Value, 0) ; type_error(integer_expression, Count) ),
    format_stream_(Stream, '~*c', [Spaces, 32]).

put_char(Character) :- put_char(current_output, Character).
put_char(Stream, Character) :-
    must_be(nonvar, Character), is_character_(code, Character, Code), format_stream_(Stream, '~c', [Code]).
put_code(Code) :- put_char(Code).
put_code(Stream, Code) :- put_char(Stream, Code).
put(Character) :- ( atom(Character) -> put_char(Character) ; Code is Character, put_char(Code) ).

print_message(Kind, Message) :-
    (   memberchk(Kind, [error, warning])
    ->  (   Message = format(Template, Arguments)
        ->  format(user_error, '~w: ', [Kind]), format(user_error, Template, Arguments), nl(user_error)
        ;   format(user_error, '~w: ~q~n', [Kind, Message])
        )
    ;   true
    ).

tty_clear.

writef(Template) :- writef(Template, []).
writef(Template, Arguments) :-
    text_to_string(Template, Text), string_chars(Text, Characters), writef_(Characters, Arguments).
swritef(Text, Template) :- swritef(Text, Template, []).
swritef(Text, Template, Arguments) :- with_output_to(string(Text), system:writef(Template, Arguments)).

% Whatever is not a directive, or lacks its argument, is written as it stands.
writef_([], _).
writef_([Character|Characters], Arguments) :-
    (   Character == '%', writef_directive_(Characters, Rest, Arguments, Others)
    ->  writef_(Rest, Others)
    ;   Character == (\), writef_escape_(Characters, Rest, Meant)
    ->  put_char(Meant), writef_(Rest, Arguments)
    ;   write(Character), writef_(Characters, Arguments)
    ).

writef_directive_([w|Rest], Rest, [Term|Others], Others) :- write(Term).
writef_directive_([d|Rest], Rest, [Term|Others], Others) :- display(Term).
writef_directive_([t|Rest], Rest, [Term|Others], Others) :- print(Term).
writef_directive_([p|Rest], Rest, [Term|Others], Others) :- print(Term).
writef_directive_([q|Rest], Rest, [Term|Others], Others) :- writeq(Term).
writef_directive_([s|Rest], Rest, [Text|Others], Others) :- format('~s', [Text]).
writef_directive_([n|Rest], Rest, [Code|Others], Others) :- put(Code).
writef_directive_([r|Rest], Rest, [Term, Count|Others], Others) :- \+ ( between(1, Count, _), \+ write(Term) ).
writef_directive_([f|Rest], Rest, Others, Others) :- flush_output.
writef_directive_(Characters, Rest, [Term|Others], Others) :-
    leading_number_(Characters, [Side|Rest], Width),
    format_string_(Text, '~w', [Term]), string_length(Text, Length), Spare is Width - Length,
    downcase_atom(Side, Key),
    memberchk(Key-Before-After, [l-0-max(Spare, 1), r-max(Spare, 1)-0, c-max((Spare + 1) // 2, 1)-max(Spare // 2, 1)]),
    tab(Before), write(Text), tab(After).

writef_escape_([Letter|Rest], Rest, Meant) :-
    memberchk(Letter-Meant, [n-'\n', l-'\n', r-'\r', t-'\t', (\)-(\), '%'-'%']).
writef_escape_(Characters, Rest, Code) :- leading_number_(Characters, Rest, Code).

leading_number_(Characters, Rest, Number) :-
    leading_digits_(Characters, Rest, Digits), Digits \== [], number_chars(Number, Digits).

leading_digits_([Digit|Characters], Rest, [Digit|Digits]) :-
    char_type(Digit, digit), !, leading_digits_(Characters, Rest, Digits).
leading_digits_(Rest, Rest, []).
