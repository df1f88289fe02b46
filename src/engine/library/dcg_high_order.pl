% library(dcg/high_order): nonterminals that take nonterminals.

sequence(Element, Items, S0, S) :-
    (   Items = [Item|Rest], call(Element, Item, S0, S1), sequence(Element, Rest, S1, S)
    ;   Items = [], S = S0
    ).
% Once a separator has been read, another element must follow.
sequence(Element, Separator, Items, S0, S) :-
    (   Items = [Item|Rest], call(Element, Item, S0, S1),
        (   Rest \== [], phrase(Separator, S1, S2)
        ->  !, Rest = [_|_], sequence(Element, Separator, Rest, S2, S)
        ;   Rest = [], S = S1
        )
    ;   Items = [], S = S0
    ).
sequence(Start, Element, Separator, End, Items, S0, S) :-
    phrase(Start, S0, S1), sequence(Element, Separator, Items, S1, S2), phrase(End, S2, S), !.

optional(Match, Default, S0, S) :- ( phrase(Match, S0, S1) -> S = S1 ; phrase(Default, S0, S) ).
