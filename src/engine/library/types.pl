% Checking the types of arguments.

must_be(Type, Term) :- ( nonvar(Type), of_type_(Type, Term) -> true ; known_type_(Type), not_of_type_(Type, Term) ).

is_of_type(Type, Term) :- ( nonvar(Type), of_type_(Type, Term) -> true ; known_type_(Type), fail ).

known_type_(Type) :-
    (   var(Type) -> instantiation_error(Type)
    ;   memberchk(Type, [ any, var, nonvar, ground, atom, symbol, atomic, constant, string, text, callable, compound,
                          number, rational, float, integer, nonneg, positive_integer, negative_integer, between(_, _),
                          bool, boolean, oneof(_), pair, char, code, chars, codes, list, proper_list, list(_),
                          list_or_partial_list, acyclic, cyclic, btree ])
    ->  true
    ;   existence_error(type, Type)
    ).

not_of_type_(Type, Term) :-
    (   var(Term) -> instantiation_error(Term)
    ;   Type == var -> throw(error(uninstantiation_error(Term), _))
    ;   Type == ground -> instantiation_error(Term)
    ;   ( Type-Inner = chars-char ; Type-Inner = codes-code ) -> not_of_type_(list(Inner), Term)
    ;   memberchk(Type, [list, proper_list, list(_)]), \+ is_list(Term)
    ->  ( ends_open_(Term) -> instantiation_error(Term) ; type_error(Type, Term) )
    ;   Type = list(Inner) -> member(Item, Term), must_be(Inner, Item), fail
    ;   Type == acyclic -> domain_error(acyclic_term, Term)
    ;   Type == cyclic -> domain_error(cyclic_term, Term)
    ;   type_error(Type, Term)
    ).

ends_open_(List) :- ( var(List) -> true ; List = [_|Rest], ends_open_(Rest) ).

of_type_(any, _).
of_type_(var, Term) :- var(Term).
of_type_(nonvar, Term) :- nonvar(Term).
of_type_(ground, Term) :- ground(Term).
of_type_(atom, Term) :- atom(Term).
of_type_(symbol, Term) :- atom(Term).
of_type_(atomic, Term) :- atomic(Term).
of_type_(constant, Term) :- atomic(Term).
of_type_(string, Term) :- string(Term).
of_type_(text, Term) :- ( atom(Term) ; string(Term) ; of_type_(chars, Term) ; of_type_(codes, Term) ).
of_type_(callable, Term) :- callable(Term).
of_type_(compound, Term) :- compound(Term).
of_type_(number, Term) :- number(Term).
of_type_(rational, Term) :- integer(Term).
of_type_(float, Term) :- float(Term).
of_type_(integer, Term) :- integer(Term).
of_type_(nonneg, Term) :- integer(Term), Term >= 0.
of_type_(positive_integer, Term) :- integer(Term), Term > 0.
of_type_(negative_integer, Term) :- integer(Term), Term < 0.
of_type_(between(Low, High), Term) :-
    ( integer(Low), ( integer(High) ; High == inf ; High == infinite ) -> integer(Term) ; number(Term) ),
    Term >= Low, ( High == infinite -> true ; Term =< High ).
of_type_(bool, Term) :- ( Term == true ; Term == false ).
of_type_(boolean, Term) :- ( Term == true ; Term == false ).
of_type_(oneof(Items), Term) :- ground(Term), memberchk(Term, Items).
of_type_(pair, Term) :- nonvar(Term), Term = _-_.
of_type_(char, Term) :- atom(Term), atom_length(Term, 1).
of_type_(code, Term) :- integer(Term), Term >= 0, Term =< 0x10FFFF.
of_type_(chars, Term) :- of_type_(list(char), Term).
of_type_(codes, Term) :- of_type_(list(code), Term).
of_type_(list, Term) :- is_list(Term).
of_type_(proper_list, Term) :- is_list(Term).
of_type_(list(Type), Term) :- is_list(Term), \+ ( member(Item, Term), \+ of_type_(Type, Item) ).
of_type_(list_or_partial_list, Term) :- ( is_list(Term) ; ends_open_(Term) ).
of_type_(acyclic, Term) :- \+ cyclic_term(Term).
of_type_(cyclic, Term) :- cyclic_term(Term).
of_type_(btree, Term) :- is_assoc(Term).
