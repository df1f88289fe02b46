% All 724 ways to place 10 queens, five times.
run :-
    numlist(1, 10, Rows),
    forall(between(1, 5, _), ( findall(Queens, place(Rows, [], Queens), All), length(All, Count), print(Count), nl )).

place([], Queens, Queens).
place(Rows, Placed, Queens) :- take(Row, Rows, Rest), is_safe(Placed, Row, 1), place(Rest, [Row|Placed], Queens).

take(Item, [Item|Rest], Rest).
take(Item, [Other|Items], [Other|Rest]) :- take(Item, Items, Rest).

is_safe([], _, _).
is_safe([Other|Placed], Row, Gap) :-
    Other =\= Row + Gap, Other =\= Row - Gap, Wider is Gap + 1, is_safe(Placed, Row, Wider).
