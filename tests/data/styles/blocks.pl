% Blocks world as a sorted list of stacks, so that the state changes shape.
start([[a, c], [e, b, d]]).
goal([[a, b, c, d, e]]).

move(Stacks, Next) :-
    select([Block|Below], Stacks, Others),
    (   Below \== [], Placed = [[Block]|Others]
    ;   select(Stack, Others, Rest), Placed = [[Block|Stack]|Rest]
    ),
    exclude(==([]), [Below|Placed], Standing),
    msort(Standing, Next).
