% Blocks world. A state is a sorted list of stacks, each from its top.
move(Stacks, Next) :-
    select([Block, Under|Below], Stacks, Others),
    msort([[Block], [Under|Below]|Others], Next).
move(Stacks, Next) :-
    select([Block|Below], Stacks, Others), select(Target, Others, Rest),
    ( Below == [] -> Moved = Rest ; Moved = [Below|Rest] ),
    msort([[Block|Target]|Moved], Next).
