% Blocks world as a sorted list of stacks, where a tower may not be higher than four.
start([[f,g], [a,b,c], [d,e]]).
goal([[b,d,f], [g,e,c,a]]).

move(Stacks, Next) :-
    select([Block|Below], Stacks, Others),
    (   Below \== [], Placed = [[Block]|Others]
    ;   select(Target, Others, Rest), Placed = [[Block|Target]|Rest]
    ),
    exclude(==([]), [Below|Placed], Standing), sort(Standing, Next).

unsafe(Stacks) :- member([_,_,_,_,_|_], Stacks).
