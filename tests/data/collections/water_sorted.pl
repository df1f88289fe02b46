% The same tubes, kept sorted so that their order does not matter, and poured for as long as the colour runs.
start(Tubes) :- msort([[r,g,b,y], [g,p,y,r], [o,b,r,p], [y,o,g,b], [p,r,o,y], [b,g,p,o], [], []], Tubes).
goal(Tubes) :- forall(member(Tube, Tubes), ( Tube == [] ; Tube = [C,C,C,C] )).

move(Tubes, Next) :-
    select([Colour|Below], Tubes, Others), select(Target, Others, Rest),
    ( Target = [] ; Target = [Colour|_] ), length(Target, N), N < 4,
    pour(Colour, Below, [Colour|Target], From, To),
    msort([From, To|Rest], Next).

pour(Colour, [Colour|Below], Target, From, To) :- length(Target, N), N < 4, !, pour(Colour, Below, [Colour|Target], From, To).
pour(_, From, To, From, To).
