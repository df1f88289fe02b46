% Text, over the conversions and searches that are written in Rust.

atom_number(Atom, Number) :-
    (   var(Atom) -> must_be(number, Number), atom_string(Number, Text), atom_string(Atom, Text)
    ;   ( atom(Atom) ; string(Atom) ) -> parse_number_(Atom, Number)
    ;   type_error(atom, Atom)
    ).
number_string(Number, Text) :-
    (   var(Text) -> must_be(number, Number), atom_string(Number, Text)
    ;   parse_number_(Text, Number)
    ).
string_to_list(Text, Codes) :- string_codes(Text, Codes).
number_atom(Number, Atom) :- atom_number(Atom, Number).

term_to_atom(Term, Atom) :- ( var(Atom) -> term_text_(Term, Text), atom_string(Atom, Text) ; parse_(Term, _, Atom) ).
term_string(Term, Text) :- ( var(Text) -> term_text_(Term, Text) ; parse_(Term, _, Text) ).
atom_to_term(Atom, Term, Bindings) :- parse_(Term, Bindings, Atom).
read_term_from_atom(Atom, Term, _) :- parse_(Term, _, Atom).

atom_concat(First, Second, Whole) :- concat_(atom, First, Second, Whole).
string_concat(First, Second, Whole) :- concat_(string, First, Second, Whole).
concat(First, Second, Whole) :- concat_(atom, First, Second, Whole).

concat_(Form, First, Second, Whole) :-
    (   nonvar(First), nonvar(Second) -> concatenate_(Form, First, Second, Whole)
    ;   nonvar(Second) -> sub_text_(Form, Whole, Length, _, 0, Second), slice_(Form, Whole, 0, Length, First)
    ;   sub_text_(Form, Whole, 0, Length, Rest, First), slice_(Form, Whole, Length, Rest, Second)
    ).

% With no separator there is nothing to split at, so a part that is unbound is the fault.
atomic_list_concat(Parts, Whole) :- ( ground(Parts) -> Joined = Whole ; true ), atomic_list_concat(Parts, '', Joined).
concat_atom(Parts, Whole) :- atomic_list_concat(Parts, Whole).
concat_atom(Parts, Separator, Whole) :- atomic_list_concat(Parts, Separator, Whole).
atomics_to_string(Parts, Text) :- atomic_list_concat(Parts, '', Whole), atom_string(Whole, Text).

sub_atom(Whole, Before, Length, After, Part) :- checked_sub_text_(atom, Whole, Before, Length, After, Part).
sub_string(Whole, Before, Length, After, Part) :- checked_sub_text_(string, Whole, Before, Length, After, Part).

checked_sub_text_(Form, Whole, Before, Length, After, Part) :-
    text_if_given_(Form, Whole), text_if_given_(Form, Part),
    size_if_given_(Before), size_if_given_(Length), size_if_given_(After),
    sub_text_(Form, Whole, Before, Length, After, Part).

text_if_given_(Form, Text) :- ( compound(Text), Text \= [_|_] -> type_error(Form, Text) ; true ).

size_if_given_(Size) :-
    (   var(Size) -> true
    ;   integer(Size) -> ( Size >= 0 -> true ; domain_error(not_less_than_zero, Size) )
    ;   type_error(integer, Size)
    ).

sub_text_(Form, Whole, Before, Length, After, Part) :-
    atom_length(Whole, Total),
    ( var(Part) -> true ; atom_length(Part, Length) ),
    (   nonvar(Before) -> true
    ;   nonvar(Length), nonvar(After) -> Before is Total - Length - After
    ;   nonvar(Part) -> occurrences_(Whole, Part, Positions), member(Before, Positions)
    ;   between(0, Total, Before)
    ),
    Before >= 0, Rest is Total - Before,
    ( var(Length), nonvar(After) -> Length is Rest - After ; true ),
    between(0, Rest, Length), After is Rest - Length,
    slice_(Form, Whole, Before, Length, Part).

string_code(Position, Text, Code) :-
    (   var(Position)
    ->  string_codes(Text, Codes), nth1(Position, Codes, Code)
    ;   must_be(nonneg, Position), Before is Position - 1, sub_text_(atom, Text, Before, 1, _, Character),
        char_code(Character, Code)
    ).

string_lines(Text, Lines) :-
    (   var(Text)
    ->  must_be(list, Lines), append(Lines, [""], Ended), atomic_list_concat(Ended, '\n', Whole), atom_string(Whole, Text)
    ;   split_string(Text, "\n", "", Parts), ( append(Full, [""], Parts) -> Lines = Full ; Lines = Parts )
    ).

normalize_space(Output, Text) :-
    split_string(Text, " \t\n\r", " \t\n\r", Words), atomic_list_concat(Words, ' ', Joined),
    format(Output, '~a', [Joined]).

char_type(Character, Type) :- character_type_(char, Character, Type).
code_type(Character, Type) :- character_type_(code, Character, Type).

character_type_(Form, Character, Type) :- character_(Form, Character, Code), has_type_(Type, Form, Code).

% An unbound character ranges over Latin-1.
character_(Form, Character, Code) :-
    ( var(Character) -> between(0, 255, Code) ; true ), is_character_(Form, Character, Code).

is_character_(Form, Character, Code) :-
    (   var(Character), Form == code -> Character = Code
    ;   integer(Character) -> Code = Character
    ;   string(Character) -> string_codes(Character, [Code])
    ;   char_code(Character, Code)
    ).

has_type_(Type, _, _) :- var(Type), !, instantiation_error(Type).
has_type_(digit(Weight), _, Code) :- !, has_class_(Code, digit), Weight is Code - 0'0.
has_type_(xdigit(Weight), _, Code) :- !, atom_codes(Text, [0'0, 0'x, Code]), parse_number_(Text, Weight).
has_type_(upper(Lower), Form, Code) :- !, has_class_(Code, upper), has_case_(lower, Form, Code, Lower).
has_type_(lower(Upper), Form, Code) :- !, has_class_(Code, lower), has_case_(upper, Form, Code, Upper).
has_type_(to_lower(Other), Form, Code) :- !, converts_to_(lower, upper, Form, Code, Other).
has_type_(to_upper(Other), Form, Code) :- !, converts_to_(upper, lower, Form, Code, Other).
has_type_(Class, _, Code) :- has_class_(Code, Class).

% Other, put in Case, gives Code.
converts_to_(Case, Opposite, Form, Code, Other) :-
    (   var(Other)
    ->  has_case_(Opposite, Form, Code, Other)
    ;   is_character_(Form, Other, From), has_case_(Case, code, From, Code)
    ).

has_case_(Case, Form, Code, Other) :-
    char_code(Character, Code),
    ( Case == lower -> downcase_atom(Character, Changed) ; upcase_atom(Character, Changed) ),
    ( atom_codes(Changed, [Single]) -> is_character_(Form, Other, Single) ; is_character_(Form, Other, Code) ).

gensym(Base, Atom) :-
    atom_concat('gensym ', Base, Key), flag(Key, Last, Last + 1), Next is Last + 1, atom_concat(Base, Next, Atom).
reset_gensym(Base) :- atom_concat('gensym ', Base, Key), flag(Key, _, 0).
