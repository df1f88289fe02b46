% library(dcg/basics): nonterminals over lists of codes, with their two lists written out.

eos([], []).
eol(S0, S) :- ( S0 = [0'\n|Rest] -> S = Rest ; S0 = [0'\r, 0'\n|Rest] -> S = Rest ; eos(S0, S) ).
remainder(Rest, Rest, []).

string([], S, S).
string([Code|Codes], [Code|S0], S) :- string(Codes, S0, S).
string_without(Ends, Codes, S0, S) :-
    ( string(Ends) -> string_codes(Ends, Stops) ; Stops = Ends ), codes_before_(S0, Stops, Codes, S).

codes_before_(S0, Stops, Codes, S) :-
    (   S0 = [Code|S1], \+ memberchk(Code, Stops), Codes = [Code|Rest]
    ->  codes_before_(S1, Stops, Rest, S)
    ;   Codes = [], S = S0
    ).

white(S0, S) :- code_of_(white, _, S0, S).
whites(S0, S) :- codes_of_(white, _, S0, S).
blank(S0, S) :- code_of_(space, _, S0, S).
blanks(S0, S) :- codes_of_(space, _, S0, S).
nonblank(Code, S0, S) :- code_of_(graph, Code, S0, S).
nonblanks(Codes, S0, S) :- codes_of_(graph, Codes, S0, S).
digit(Code, S0, S) :- code_of_(digit, Code, S0, S).
digits(Codes, S0, S) :- codes_of_(digit, Codes, S0, S).

blanks_to_nl(S0, S) :-
    (   nonvar(S0), S0 = [0'\n|Rest] -> S = Rest
    ;   blank(S0, S1) -> blanks_to_nl(S1, S)
    ;   eos(S0, S)
    ).

code_of_(Class, Code, [Code|S], S) :- nonvar(Code), code_type(Code, Class).

codes_of_(Class, Codes, S0, S) :-
    (   Codes = [Code|Rest], code_of_(Class, Code, S0, S1)
    ->  codes_of_(Class, Rest, S1, S)
    ;   Codes = [], S = S0
    ).

alpha_to_lower(Lower, [Code|S], S) :-
    ( var(Code) -> Code = Lower ; code_type(Code, csym), has_case_(lower, code, Code, Lower) ).

prolog_var_name(Name, [First|S0], S) :-
    ( First == 0'_ -> true ; code_type(First, upper) ), codes_of_(csym, Rest, S0, S), atom_codes(Name, [First|Rest]).

atom(Atom, S0, S) :- nonvar(Atom), format(codes(S0, S), '~w', [Atom]).

integer(Integer, S0, S) :-
    (   integer(Integer)
    ->  atom(Integer, S0, S)
    ;   signed_digits_(Codes, [], S0, S), number_codes(Integer, Codes)
    ).
float(Float, S0, S) :- number(Float, S0, S), float(Float).
number(Number, S0, S) :-
    (   nonvar(Number)
    ->  atom(Number, S0, S)
    ;   signed_digits_(Codes, Fraction, S0, S1),
        (   S1 = [0'.|S2], digits([First|Rest], S2, S3)
        ->  append([0'., First|Rest], Exponent, Fraction)
        ;   S3 = S1, Fraction = Exponent
        ),
        (   S3 = [Letter|S4], memberchk(Letter, [0'e, 0'E]), signed_digits_(Power, [], S4, S5)
        ->  Exponent = [0'e|Power], S = S5
        ;   Exponent = [], S = S3
        ),
        number_codes(Number, Codes)
    ).

signed_digits_(Codes, Tail, S0, S) :-
    (   S0 = [0'-|S1] -> Codes = [0'-|Unsigned]
    ;   S0 = [0'+|S1] -> Codes = Unsigned
    ;   S1 = S0, Codes = Unsigned
    ),
    digits([First|Rest], S1, S), append([First|Rest], Tail, Unsigned).

xdigit(Weight, S0, S) :- code_of_(xdigit(Weight), _, S0, S).
xdigits(Weights, S0, S) :-
    ( xdigit(Weight, S0, S1) -> Weights = [Weight|Rest], xdigits(Rest, S1, S) ; Weights = [], S = S0 ).
xinteger(Integer, S0, S) :-
    (   integer(Integer)
    ->  format(codes(S0, S), '~16r', [Integer])
    ;   xdigits([First|Rest], S0, S), hexadecimal_(Rest, First, Integer)
    ).

hexadecimal_([], Value, Value).
hexadecimal_([Weight|Weights], Before, Value) :- After is Before * 16 + Weight, hexadecimal_(Weights, After, Value).
