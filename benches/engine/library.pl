% Breadth-first search of the 8-puzzle to depth 20, over findall/3, maplist/3, foldl/4 and an assoc.
run :- Start = [0, 1, 2, 3, 4, 5, 6, 7, 8], list_to_assoc([Start-0], Seen), layers(20, [Start], Seen).

layers(0, _, _) :- !.
layers(Left, Layer, Seen0) :-
    findall(Next, ( member(State, Layer), slide(State, Next) ), Successors),
    foldl(keep_new, Successors, []-Seen0, New-Seen), length(New, Size), print(Size), nl,
    Fewer is Left - 1, layers(Fewer, New, Seen).

keep_new(State, New-Seen0, Kept) :-
    ( get_assoc(State, Seen0, _) -> Kept = New-Seen0 ; put_assoc(State, Seen0, 0, Seen), Kept = [State|New]-Seen ).

slide(State, Next) :-
    nth0(Blank, State, 0), nth0(Other, State, Tile),
    abs(Blank // 3 - Other // 3) + abs(Blank mod 3 - Other mod 3) =:= 1, maplist(swap(Tile), State, Next).

swap(Tile, Old, New) :- ( Old =:= 0 -> New = Tile ; Old =:= Tile -> New = 0 ; New = Old ).
