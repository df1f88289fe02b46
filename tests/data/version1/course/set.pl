% A set, kept as a list in which nothing comes twice.

set_empty([]).

% set_member(Item, Set): Item may be a pattern, which each member that fits it answers in turn.
set_member(Item, [Item|_]).
set_member(Item, [_|Rest]) :-
    set_member(Item, Rest).

% set_add(Item, Set0, Set)
set_add(Item, Set0, Set) :-
    (   set_member(Item, Set0)
    ->  Set = Set0
    ;   Set = [Item|Set0]
    ).
