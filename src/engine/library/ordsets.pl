% Sets as lists in the standard order, without duplicates.

list_to_ord_set(List, Set) :- sort(List, Set).
is_ordset(Term) :- is_list(Term), sort(Term, Sorted), Sorted == Term.
ord_empty([]).
ord_seteq(Left, Right) :- Left == Right.

ord_memberchk(Item, [First|Rest]) :- ( Item @> First -> ord_memberchk(Item, Rest) ; Item == First ).

ord_add_element([], Item, [Item]).
ord_add_element([First|Rest], Item, Set) :-
    (   First @< Item -> Set = [First|Others], ord_add_element(Rest, Item, Others)
    ;   First == Item -> Set = [First|Rest]
    ;   Set = [Item, First|Rest]
    ).
ord_insert(Set, Item, Larger) :- ord_add_element(Set, Item, Larger).

merge(Left, Right, Merged) :- append(Left, Right, All), msort(All, Merged).

ord_del_element(Set, Item, Smaller) :- ord_subtract(Set, [Item], Smaller).
ord_selectchk(Item, Set, Smaller) :- ord_memberchk(Item, Set), ord_subtract(Set, [Item], Smaller).

ord_union(Sets, Union) :- append(Sets, Items), sort(Items, Union).
ord_union([], Right, Right).
ord_union([A|As], Right, Union) :- union_with_(Right, A, As, Union).
ord_union(Left, Right, Union, New) :- ord_union(Left, Right, Union), ord_subtract(Right, Left, New).

union_with_([], A, As, [A|As]).
union_with_([B|Bs], A, As, [Least|Union]) :-
    (   A @< B -> Least = A, union_with_(As, B, Bs, Union)
    ;   A == B -> Least = A, ord_union(As, Bs, Union)
    ;   Least = B, union_with_(Bs, A, As, Union)
    ).

ord_subtract([], _, []).
ord_subtract([A|As], Right, Difference) :-
    from_(Right, A, Rest),
    ( starts_with_(Rest, A) -> Difference = Others ; Difference = [A|Others] ),
    ord_subtract(As, Rest, Others).

ord_intersection([], []).
ord_intersection([Set|Sets], Common) :-
    ( Sets == [] -> Common = Set ; ord_intersection(Sets, Rest), ord_intersection(Set, Rest, Common) ).
ord_intersection([], _, []).
ord_intersection([A|As], Right, Common) :-
    from_(Right, A, Rest),
    ( starts_with_(Rest, A) -> Common = [A|Others] ; Common = Others ),
    ord_intersection(As, Rest, Others).
ord_intersection(Left, Right, Common, OnlyRight) :- ord_intersection(Left, Right, Common), ord_subtract(Right, Left, OnlyRight).

% What is left of a set once the items before Item are dropped.
from_([], _, []).
from_([First|Others], Item, Rest) :- ( First @< Item -> from_(Others, Item, Rest) ; Rest = [First|Others] ).

starts_with_([First|_], Item) :- First == Item.

ord_subset(Subset, Set) :- ord_subtract(Subset, Set, []).
ord_disjoint(Left, Right) :- ord_intersection(Left, Right, []).
ord_intersect(Left, Right) :- \+ ord_disjoint(Left, Right).
ord_intersect(Left, Right, Common) :- ord_intersection(Left, Right, Common).
ord_symdiff(Left, Right, Either) :-
    ord_subtract(Left, Right, OnlyLeft), ord_subtract(Right, Left, OnlyRight), ord_union(OnlyLeft, OnlyRight, Either).
