% Lists.

% Looking one item ahead leaves no choice point at the last one.
member(Item, [First|Rest]) :- member_(Rest, Item, First).

member_(_, Item, Item).
member_([Next|Rest], Item, _) :- member_(Rest, Item, Next).

memberchk(Item, [First|Rest]) :- ( Item = First -> true ; memberchk(Item, Rest) ).

append([], List, List).
append([Item|Front], Back, [Item|List]) :- append(Front, Back, List).
append(Lists, List) :- must_be(list, Lists), append_all_(Lists, List).

append_all_([], []).
append_all_([Front|Lists], List) :- append(Front, Back, List), append_all_(Lists, Back).

prefix(Prefix, List) :- append(Prefix, _, List).
suffix(Suffix, List) :- append(_, Suffix, List).

select(Item, [First|Items], Rest) :- select_(Items, First, Item, Rest).
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [Item|Olds], New, [Item|News]) :- select(Old, Olds, New, News).

select_(Rest, Item, Item, Rest).
select_([Next|Items], First, Item, [First|Rest]) :- select_(Items, Next, Item, Rest).

selectchk(Item, List, Rest) :- ( select(Item, List, Found) -> Rest = Found ).
selectchk(Old, Olds, New, News) :- ( select(Old, Olds, New, News) -> true ).

nextto(First, Second, [First, Second|_]).
nextto(First, Second, [_|Rest]) :- nextto(First, Second, Rest).

delete([], _, []).
delete([Item|Items], Unwanted, Kept) :-
    ( Item \= Unwanted -> Kept = [Item|Rest] ; Kept = Rest ),
    delete(Items, Unwanted, Rest).

nth0(Index, List, Item) :- nth_(Index, 0, List, Item).
nth0(Index, List, Item, Rest) :- nth_(Index, 0, List, Item, Rest).
nth1(Index, List, Item) :- nth_(Index, 1, List, Item).
nth1(Index, List, Item, Rest) :- nth_(Index, 1, List, Item, Rest).
nth(Index, List, Item) :- nth_(Index, 1, List, Item).

nth_(Index, Base, List, Item) :-
    (   integer(Index), Index >= Base -> Skip is Index - Base, item_after_(Skip, List, Item)
    ;   var(Index) -> List = [First|Items], position_(Items, First, Item, Base, Index)
    ;   must_be(integer, Index), fail
    ).
nth_(Index, Base, List, Item, Rest) :-
    (   integer(Index), Index >= Base -> Skip is Index - Base, item_after_(Skip, List, Item, Rest)
    ;   var(Index) -> removal_(List, Item, Rest, Base, Index)
    ;   must_be(integer, Index), fail
    ).

item_after_(Skip, [First|Items], Item) :-
    ( Skip =:= 0 -> Item = First ; Fewer is Skip - 1, item_after_(Fewer, Items, Item) ).
item_after_(Skip, [First|Items], Item, Rest) :-
    (   Skip =:= 0
    ->  Item = First, Rest = Items
    ;   Fewer is Skip - 1, Rest = [First|Others], item_after_(Fewer, Items, Item, Others)
    ).

position_(_, Item, Item, Index, Index).
position_([Next|Items], _, Item, Here, Index) :- After is Here + 1, position_(Items, Next, Item, After, Index).

removal_([Item|Rest], Item, Rest, Index, Index).
removal_([First|Items], Item, [First|Rest], Here, Index) :-
    After is Here + 1, removal_(Items, Item, Rest, After, Index).

last([First|Items], Last) :- last_(Items, First, Last).

last_([], Last, Last).
last_([Next|Items], _, Last) :- last_(Items, Next, Last).

same_length([], []).
same_length([_|Left], [_|Right]) :- same_length(Left, Right).

proper_length(List, Length) :- is_list(List), length(List, Length).

% The last argument runs down the result, so that the search ends whichever list is given.
reverse(List, Reversed) :- reverse_(List, [], Reversed, Reversed).

reverse_([], Reversed, Reversed, []).
reverse_([Item|Items], Done, Reversed, [_|Bound]) :- reverse_(Items, [Item|Done], Reversed, Bound).

permutation(List, Permuted) :- same_length(List, Permuted), permutation_(List, Permuted).

permutation_([], []).
permutation_([First|Items], [Item|Permuted]) :- select_(Items, First, Item, Rest), permutation_(Rest, Permuted).

transpose([], []).
transpose([First|Rows], Columns) :- columns_(First, [First|Rows], Columns).

columns_([], Rows, []) :- maplist(=([]), Rows).
columns_([_|Count], Rows, [Column|Columns]) :- first_column_(Rows, Column, Rests), columns_(Count, Rests, Columns).

first_column_([], [], []).
first_column_([[Item|Rest]|Rows], [Item|Items], [Rest|Rests]) :- first_column_(Rows, Items, Rests).

flatten(Nested, Flat) :- flatten_(Nested, Found, []), Flat = Found.

flatten_(Nested, Flat, Tail) :-
    (   Nested == [] -> Flat = Tail
    ;   nonvar(Nested), Nested = [First|Rest] -> flatten_(First, Flat, Middle), flatten_(Rest, Middle, Tail)
    ;   Flat = [Nested|Tail]
    ).

clumped([], []).
clumped([Item|Items], [Item-Count|Pairs]) :- run_(Items, Item, 1, Count, Rest), clumped(Rest, Pairs).

run_(Items, Item, Seen, Count, Rest) :-
    (   Items = [Next|Others], Next == Item
    ->  More is Seen + 1, run_(Others, Item, More, Count, Rest)
    ;   Count = Seen, Rest = Items
    ).

sum_list(Numbers, Sum) :- sum_(Numbers, 0, Sum).
sumlist(Numbers, Sum) :- sum_(Numbers, 0, Sum).

sum_([], Sum, Sum).
sum_([Number|Numbers], Before, Sum) :- After is Before + Number, sum_(Numbers, After, Sum).

max_list([First|Numbers], Max) :- max_(Numbers, First, Max).

max_([], Max, Max).
max_([Number|Numbers], Before, Max) :- After is max(Before, Number), max_(Numbers, After, Max).

min_list([First|Numbers], Min) :- min_(Numbers, First, Min).

min_([], Min, Min).
min_([Number|Numbers], Before, Min) :- After is min(Before, Number), min_(Numbers, After, Min).

max_member(Max, [First|Items]) :- greatest_(Items, @=<, First, Max).
max_member(AtMost, Max, [First|Items]) :- greatest_(Items, AtMost, First, Max).

greatest_([], _, Max, Max).
greatest_([Item|Items], AtMost, Before, Max) :-
    ( call(AtMost, Item, Before) -> After = Before ; After = Item ), greatest_(Items, AtMost, After, Max).

min_member(Min, [First|Items]) :- least_(Items, @=<, First, Min).
min_member(AtMost, Min, [First|Items]) :- least_(Items, AtMost, First, Min).

least_([], _, Min, Min).
least_([Item|Items], AtMost, Before, Min) :-
    ( call(AtMost, Before, Item) -> After = Before ; After = Item ), least_(Items, AtMost, After, Min).

numlist(Low, High, List) :- must_be(integer, Low), must_be(integer, High), Low =< High, count_up_(Low, High, List).

count_up_(Low, High, [Low|Rest]) :- ( Low =:= High -> Rest = [] ; Next is Low + 1, count_up_(Next, High, Rest) ).

is_set(List) :- is_list(List), sort(List, Sorted), same_length(List, Sorted).

% Sorting on the item keeps the first of each; sorting on its position then restores the order.
list_to_set(List, Set) :-
    must_be(list, List), numbered_(List, 0, Numbered), sort(2, @<, Numbered, Distinct), keysort(Distinct, Ordered),
    pairs_values(Ordered, Set).

numbered_([], _, []).
numbered_([Item|Items], Number, [Number-Item|Pairs]) :- Next is Number + 1, numbered_(Items, Next, Pairs).

subtract([], _, []).
subtract([Item|Items], Unwanted, Kept) :-
    ( memberchk(Item, Unwanted) -> Kept = Rest ; Kept = [Item|Rest] ), subtract(Items, Unwanted, Rest).

intersection([], _, []).
intersection([Item|Items], Others, Common) :-
    ( memberchk(Item, Others) -> Common = [Item|Rest] ; Common = Rest ), intersection(Items, Others, Rest).

union([], Others, Others).
union([Item|Items], Others, All) :-
    ( memberchk(Item, Others) -> All = Rest ; All = [Item|Rest] ), union(Items, Others, Rest).

subset([], _).
subset([Item|Items], Set) :- memberchk(Item, Set), subset(Items, Set).
