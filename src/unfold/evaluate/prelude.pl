% Built-ins restated as clauses, so that they can be unfolded over unknown values.
% Wherever the engine would raise an error, these throw, which hands the state back to the engine.

catch(Goal, _, _) :- call(Goal).

succ(Before, After) :-
    (   integer(Before), Before >= 0, ( var(After) ; integer(After), After >= 0 ) -> After is Before + 1
    ;   var(Before), integer(After), After >= 0 -> After > 0, Before is After - 1
    ;   throw(succ)
    ).

plus(Left, Right, Sum) :-
    (   integer(Left), integer(Right), ( var(Sum) ; integer(Sum) ) -> Sum is Left + Right
    ;   integer(Left), var(Right), integer(Sum) -> Right is Sum - Left
    ;   var(Left), integer(Right), integer(Sum) -> Left is Sum - Right
    ;   throw(plus)
    ).

msort(List, Sorted) :- sort(0, @=<, List, Sorted).
sort(List, Sorted) :- sort(0, @<, List, Sorted).

keysort(Pairs, Sorted) :-
    (   is_list(Pairs), \+ ( member(Pair, Pairs), \+ subsumes_term(_-_, Pair) ) -> sort(1, @=<, Pairs, Sorted)
    ;   throw(keysort)
    ).

% An insertion sort, whose branches merge into a sorting network.
sort(Key, Order, List, Sorted) :-
    (   integer(Key), Key >= 0, is_list(List), atom(Order), '$sort_order'(Order, Stays, Repeats)
    ->  '$sort'(List, Key, Stays, Ordered),
        ( Repeats == kept -> Sorted = Ordered ; '$without_repeats'(Ordered, Key, Sorted) )
    ;   throw(sort)
    ).

'$sort_order'(@<, @=<, dropped).
'$sort_order'(@=<, @=<, kept).
'$sort_order'(@>, @>=, dropped).
'$sort_order'(@>=, @>=, kept).

'$sort'([], _, _, []).
'$sort'([Item|Items], Key, Stays, Sorted) :-
    '$sort_key'(Key, Item, _),
    '$sort'(Items, Key, Stays, Rest),
    '$insert'(Rest, Item, Key, Stays, Sorted).

'$insert'([], Item, _, _, [Item]).
'$insert'([Next|Rest], Item, Key, Stays, [First|Sorted]) :-
    '$sort_key'(Key, Item, ItemKey),
    '$sort_key'(Key, Next, NextKey),
    (   call(Stays, ItemKey, NextKey) -> First = Item, Sorted = [Next|Rest]
    ;   First = Next, '$insert'(Rest, Item, Key, Stays, Sorted)
    ).

'$sort_key'(Key, Item, Part) :-
    ( Key =:= 0 -> Part = Item ; compound(Item), arg(Key, Item, Found) -> Part = Found ; throw(sort) ).

'$without_repeats'([], _, []).
'$without_repeats'([Item|Items], Key, [Item|Unique]) :-
    '$without_repeats'(Items, Key, Rest),
    (   Rest = [Next|Others], '$sort_key'(Key, Item, ItemKey), '$sort_key'(Key, Next, NextKey), ItemKey == NextKey
    ->  Unique = Others
    ;   Unique = Rest
    ).

aggregate_all(Spec, Goal, Result) :-
    (   var(Spec) -> throw(aggregate_all)
    ;   Spec = count -> '$fold'(length, x, call(Goal), Result)
    ;   Spec = sum(Amount) -> '$fold'(sum_list, Value, (call(Goal), Value is Amount), Result)
    ;   Spec = max(Amount) -> '$fold'(max_list, Value, (call(Goal), Value is Amount), Result)
    ;   Spec = min(Amount) -> '$fold'(min_list, Value, (call(Goal), Value is Amount), Result)
    ;   Spec = bag(Item) -> findall(Item, Goal, Result)
    ;   Spec = set(Item) -> findall(Item, Goal, Items), sort(Items, Result)
    ;   throw(aggregate_all)
    ).

setof(Item, Goal, Set) :- bagof(Item, Goal, Items), sort(Items, Set).

bagof(Item, Quantified, Items) :-
    '$unquantified'(Quantified, Goal, Item, Bound),
    term_variables(Bound, Own),
    term_variables(Own-Goal, All),
    append(Own, Free, All),
    (   Free == [] -> findall(Item, Goal, Found), Found \== [], Items = Found
    ;   findall(Free-Item, Goal, Pairs),
        ( ground(Pairs) -> keysort(Pairs, Sorted) ; throw(bagof) ),
        group_pairs_by_key(Sorted, Groups),
        member(Free-Items, Groups)
    ).

'$unquantified'(Quantified, Goal, Bound0, Bound) :-
    (   nonvar(Quantified), Quantified = Variables^Inner -> '$unquantified'(Inner, Goal, Variables-Bound0, Bound)
    ;   nonvar(Quantified), Quantified = Module:Inner -> Goal = Module:Plain, '$unquantified'(Inner, Plain, Bound0, Bound)
    ;   Goal = Quantified, Bound = Bound0
    ).

subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), General = Specific, term_variables(Before, After), Before == After ).
