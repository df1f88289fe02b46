% Goals that take goals. Each walk has its list first, where the clauses are indexed.

once(Goal) :- ( call(Goal) -> true ).
ignore(Goal) :- ( call(Goal) -> true ; true ).
not(Goal) :- \+ call(Goal).
forall(Condition, Action) :- \+ ( call(Condition), \+ call(Action) ).

maplist(Goal, As) :- map_(As, Goal).
maplist(Goal, As, Bs) :- map_(As, Bs, Goal).
maplist(Goal, As, Bs, Cs) :- map_(As, Bs, Cs, Goal).
maplist(Goal, As, Bs, Cs, Ds) :- map_(As, Bs, Cs, Ds, Goal).
maplist(Goal, As, Bs, Cs, Ds, Es) :- map_(As, Bs, Cs, Ds, Es, Goal).
checklist(Goal, As) :- map_(As, Goal).

map_([], _).
map_([A|As], Goal) :- call(Goal, A), map_(As, Goal).
map_([], [], _).
map_([A|As], [B|Bs], Goal) :- call(Goal, A, B), map_(As, Bs, Goal).
map_([], [], [], _).
map_([A|As], [B|Bs], [C|Cs], Goal) :- call(Goal, A, B, C), map_(As, Bs, Cs, Goal).
map_([], [], [], [], _).
map_([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :- call(Goal, A, B, C, D), map_(As, Bs, Cs, Ds, Goal).
map_([], [], [], [], [], _).
map_([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :- call(Goal, A, B, C, D, E), map_(As, Bs, Cs, Ds, Es, Goal).

foldl(Goal, As, Start, End) :- fold_(As, Goal, Start, End).
foldl(Goal, As, Bs, Start, End) :- fold_(As, Bs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Start, End) :- fold_(As, Bs, Cs, Goal, Start, End).

fold_([], _, End, End).
fold_([A|As], Goal, Before, End) :- call(Goal, A, Before, After), fold_(As, Goal, After, End).
fold_([], [], _, End, End).
fold_([A|As], [B|Bs], Goal, Before, End) :- call(Goal, A, B, Before, After), fold_(As, Bs, Goal, After, End).
fold_([], [], [], _, End, End).
fold_([A|As], [B|Bs], [C|Cs], Goal, Before, End) :-
    call(Goal, A, B, C, Before, After), fold_(As, Bs, Cs, Goal, After, End).

scanl(Goal, Items, Start, [Start|Values]) :- scan_(Items, Goal, Start, Values).

scan_([], _, _, []).
scan_([Item|Items], Goal, Before, [After|Values]) :- call(Goal, Item, Before, After), scan_(Items, Goal, After, Values).

include(Test, Items, Passed) :- partition_(Items, Test, Passed, _).
exclude(Test, Items, Failed) :- partition_(Items, Test, _, Failed).
sublist(Test, Items, Passed) :- partition_(Items, Test, Passed, _).
partition(Test, Items, Passed, Failed) :- partition_(Items, Test, Passed, Failed).
partition(Compare, Items, Less, Equal, Greater) :- partition_(Items, Compare, Less, Equal, Greater).

partition_([], _, [], []).
partition_([Item|Items], Test, Passed, Failed) :-
    (   call(Test, Item)
    ->  Passed = [Item|Rest], partition_(Items, Test, Rest, Failed)
    ;   Failed = [Item|Rest], partition_(Items, Test, Passed, Rest)
    ).
partition_([], _, [], [], []).
partition_([Item|Items], Compare, Less, Equal, Greater) :-
    call(Compare, Item, Order),
    (   Order == (<) -> Less = [Item|Rest], partition_(Items, Compare, Rest, Equal, Greater)
    ;   Order == (=) -> Equal = [Item|Rest], partition_(Items, Compare, Less, Rest, Greater)
    ;   must_be(oneof([<, =, >]), Order), Greater = [Item|Rest], partition_(Items, Compare, Less, Equal, Rest)
    ).

convlist(Goal, Items, Converted) :- convert_(Items, Goal, Converted).

convert_([], _, []).
convert_([Item|Items], Goal, Converted) :-
    ( call(Goal, Item, New) -> Converted = [New|Rest] ; Converted = Rest ), convert_(Items, Goal, Rest).

% A merge sort that, of two items that compare as equal, keeps the earlier.
predsort(Compare, List, Sorted) :-
    length(List, Length), sort_front_(Length, Compare, List, _, Found), !, Sorted = Found.

sort_front_(Count, Compare, List, Rest, Sorted) :-
    (   Count =:= 0 -> Rest = List, Sorted = []
    ;   Count =:= 1 -> List = [Item|Rest], Sorted = [Item]
    ;   Half is Count // 2, Others is Count - Half,
        sort_front_(Half, Compare, List, Middle, Left), sort_front_(Others, Compare, Middle, Rest, Right),
        merge_(Left, Right, Compare, Sorted)
    ).

merge_([], Right, _, Right).
merge_([A|As], Right, Compare, Merged) :-
    (   Right = [B|Bs]
    ->  call(Compare, Order, A, B), !,
        (   Order == (<) -> Merged = [A|Rest], merge_(As, Right, Compare, Rest)
        ;   Order == (>) -> Merged = [B|Rest], merge_([A|As], Bs, Compare, Rest)
        ;   Order == (=), Merged = [A|Rest], merge_(As, Bs, Compare, Rest)
        )
    ;   Merged = [A|As]
    ).

apply(Goal, Arguments) :- Call =.. [call, Goal|Arguments], call(Call).

% Lambdas. Parameters and other variables are copied before each call, except those in Free/Parameters.
>>(Parameters, Body) :- lambda_(Parameters, Body, []).
>>(Parameters, Body, A) :- lambda_(Parameters, Body, [A]).
>>(Parameters, Body, A, B) :- lambda_(Parameters, Body, [A, B]).
>>(Parameters, Body, A, B, C) :- lambda_(Parameters, Body, [A, B, C]).
>>(Parameters, Body, A, B, C, D) :- lambda_(Parameters, Body, [A, B, C, D]).
>>(Parameters, Body, A, B, C, D, E) :- lambda_(Parameters, Body, [A, B, C, D, E]).
>>(Parameters, Body, A, B, C, D, E, F) :- lambda_(Parameters, Body, [A, B, C, D, E, F]).

lambda_(Head, Body, Arguments) :-
    lambda_body_(Head, Body, Arguments, Goal, Extra), ( Extra == [] -> call(Goal) ; apply(Goal, Extra) ).

lambda_body_(Head, Body, Arguments, Goal, Extra) :-
    copy_term(Head-Body, Copy-Goal),
    (   nonvar(Head), Head = Free/_
    ->  Copy = Free/Parameters
    ;   Copy = Parameters
    ),
    must_be(list, Parameters),
    (   append(Parameters, Extra, Arguments)
    ->  true
    ;   length(Parameters, Wanted), length(Arguments, Given), Wanted > Given,
        domain_error(lambda_parameters, Head>>Body)
    ).
