% Input: from user_input, from files, which can only be read, and from strings.

open(File, Mode, Stream) :- open(File, Mode, Stream, []).
open(File, Mode, Stream, Options) :-
    must_be(atom, Mode), must_be(var, Stream), must_be(list, Options), file_name_(File, Name),
    (   \+ memberchk(Mode, [read, write, append, update]) -> domain_error(io_mode, Mode)
    ;   Mode == read, Name == '/dev/stdin' -> Stream = user_input
    ;   Mode == read
    ->  option_(type(Type), Options, text), option_(alias(Alias), Options, _), open_file_(Name, Type, Alias, Stream)
    ;   Name == '/dev/stdout' -> Stream = user_output
    ;   Name == '/dev/stderr' -> Stream = user_error
    ;   permission_error(write, file, Name)
    ).

file_name_(File, Name) :-
    (   var(File) -> instantiation_error(File)
    ;   File = Folder/Last -> file_name_(Folder, Front), atomic_list_concat([Front, Last], /, Name)
    ;   ( atom(File) ; string(File) ; is_list(File) ) -> text_to_string(File, Text), atom_string(Name, Text)
    ;   type_error(text, File)
    ).

% Option is Name(Value).
option_(Option, Options, Default) :-
    Option =.. [Name, Value], Wanted =.. [Name, Found],
    ( ( memberchk(Wanted, Options) ; memberchk(Name = Found, Options) ) -> Value = Found ; Value = Default ).

close(Stream) :- ( ( Stream == user_output ; Stream == user_error ) -> flush_output ; close_input_(Stream) ).
close(Stream, _) :- close(Stream).

see(Source) :-
    ( catch(set_input(Source), error(_, _), fail) -> true ; open(Source, read, Stream), set_input(Stream) ).
seeing(Stream) :- current_input(Current), ( Current == user_input -> Stream = user ; Stream = Current ).
seen :- close_input_(current_input).

read(Term) :- read_(Term, _, current_input).
read(Stream, Term) :- read_(Term, _, Stream).
read_term(Term, Options) :- read_term(current_input, Term, Options).
read_term(Stream, Term, Options) :-
    must_be(list, Options), must_be(list(nonvar), Options), read_(Found, Names, Stream), term_variables(Found, Variables),
    option_(variable_names(Names), Options, Names), option_(variables(Variables), Options, Variables), Term = Found.

get_char(Character) :- get_char(current_input, Character).
get_char(Stream, Character) :- get_code(Stream, Code), input_character_(Code, Character).
peek_char(Character) :- peek_char(current_input, Character).
peek_char(Stream, Character) :- peek_code(Stream, Code), input_character_(Code, Character).
get_code(Code) :- get_code(current_input, Code).
peek_code(Code) :- peek_code(current_input, Code).
get_byte(Byte) :- get_code(Byte).
get_byte(Stream, Byte) :- get_code(Stream, Byte).
peek_byte(Byte) :- peek_code(Byte).
peek_byte(Stream, Byte) :- peek_code(Stream, Byte).
get0(Code) :- get_code(Code).
get0(Stream, Code) :- get_code(Stream, Code).
get_single_char(Code) :- get_code(user_input, Code).
get(Code) :- get(current_input, Code).
get(Stream, Code) :- get_code(Stream, Next), ( between(0, 32, Next) -> get(Stream, Code) ; Code = Next ).
skip(Character) :- skip(current_input, Character).
skip(Stream, Character) :-
    must_be(nonvar, Character), is_character_(code, Character, Code), read_until_(Stream, [Code], _, codes, _).
at_end_of_stream :- peek_code(-1).
at_end_of_stream(Stream) :- peek_code(Stream, -1).
prompt(_, _).
prompt1(_).

input_character_(Code, Character) :-
    ( Code < 0 -> Character = end_of_file ; char_code(Found, Code), Character = Found ).

read_line_to_string(Stream, Line) :-
    read_until_(Stream, "\n", End, string, Text), ( End < 0, Text == "" -> Line = end_of_file ; Line = Text ).
read_line_to_codes(Stream, Line) :-
    read_until_(Stream, "\n", End, codes, Codes), ( End < 0, Codes == [] -> Line = end_of_file ; Line = Codes ).
read_line_to_codes(Stream, Line, Tail) :-
    read_until_(Stream, "\n", End, codes, Codes),
    ( End < 0 -> Tail = [], Line = Codes ; append(Codes, [End|Tail], Line) ).

read_string(Stream, Length, Text) :-
    (   var(Length)
    ->  read_until_(Stream, "", _, string, Text), string_length(Text, Length)
    ;   read_characters_(Stream, Length, string, Text)
    ).
read_string(Stream, Separators, Padding, Separator, Text) :-
    text_to_string(Padding, Pad), string_codes(Pad, Skipped), skip_all_(Stream, Skipped),
    read_until_(Stream, Separators, Separator, string, Padded), split_string(Padded, "", Pad, [Text]).

skip_all_(Stream, Codes) :-
    ( Codes \== [], peek_code(Stream, Code), memberchk(Code, Codes) -> get_code(Stream, _), skip_all_(Stream, Codes) ; true ).

read_stream_to_codes(Stream, Codes) :- read_until_(Stream, "", _, codes, Found), Codes = Found.

read_file_to_string(File, Text, Options) :- read_file_(File, Options, string, Text).
read_file_to_codes(File, Codes, Options) :-
    read_file_(File, Options, codes, Front), option_(tail(Tail), Options, []), append(Front, Tail, Codes).
read_file_to_terms(File, Terms, Options) :-
    option_(tail(Tail), Options, []),
    setup_call_cleanup(open(File, read, Stream, Options), system:read_terms_(Stream, Found, Tail), system:close(Stream)),
    Terms = Found.

read_file_(File, Options, Form, Text) :-
    open(File, read, Stream, Options), read_until_(Stream, "", _, Form, Found), close(Stream), Text = Found.

read_terms_(Stream, Terms, Tail) :-
    read(Stream, Term), ( Term == end_of_file -> Terms = Tail ; Terms = [Term|Rest], read_terms_(Stream, Rest, Tail) ).

phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).
phrase_from_file(Grammar, File, Options) :- read_file_(File, Options, codes, Codes), phrase(Grammar, Codes).
phrase_from_stream(Grammar, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Grammar, Codes).

csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).
csv_read_file(File, Rows, Options) :-
    file_name_(File, Name), downcase_atom(Name, Lower),
    ( sub_atom(Lower, _, _, 0, '.tsv') -> Usual = 0'\t ; Usual = 0', ),
    option_(separator(Separator), Options, Usual), option_(strip(Strips), Options, false),
    ( option_(convert(true), Options, true) -> Form = value ; Form = atom ),
    setup_call_cleanup(
        open(Name, read, Stream),
        ( system:skip_header_(Stream, Options, Skipped), system:csv_rows_(Stream, Separator, Strips, Form, Lines) ),
        system:close(Stream)),
    option_(functor(Functor), Options, row), option_(arity(Arity), Options, _),
    option_(match_arity(Matches), Options, true), option_(case(Case), Options, preserve),
    csv_terms_(Lines, table(Name, Skipped, Functor, Arity, Matches, Case), Found), Rows = Found.

% Skips the lines that start with the lead of skip_header(Lead), and counts them.
skip_header_(Stream, Options, Count) :-
    (   option_(skip_header(Lead), Options, ''), atom_codes(Lead, [First|_]), peek_code(Stream, First)
    ->  skip(Stream, 0'\n), skip_header_(Stream, Options, Others), Count is Others + 1
    ;   Count = 0
    ).

csv_terms_([], _, []).
csv_terms_([[Line|Fields]|Lines], Table, [Row|Rows]) :-
    Table = table(File, Skipped, Functor, Arity, Matches, Case), length(Fields, Width),
    (   ( Width = Arity ; Matches == false )
    ->  in_case_(Case, Fields, Values), Row =.. [Functor|Values]
    ;   format(atom(Place), '~w:~d', [File, Line + Skipped]),
        throw(error(domain_error(row_arity(Arity), Width), context(csv_read_file/3, Place)))
    ),
    csv_terms_(Lines, Table, Rows).

in_case_(Case, Fields, Values) :-
    (   Case \== preserve, Fields = [Field|Rest]
    ->  ( number(Field) -> Value = Field ; Case == up -> upcase_atom(Field, Value) ; downcase_atom(Field, Value) ),
        Values = [Value|Others], in_case_(Case, Rest, Others)
    ;   Values = Fields
    ).
