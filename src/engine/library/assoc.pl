% Maps as AVL trees: t, or t(Key, Value, Balance, Left, Right).
% Balance points at the taller side, < or >, and is - where they are level.

empty_assoc(t).

get_assoc(Key, Tree, Value) :-
    ( nonvar(Tree), ( Tree = t ; Tree = t(_, _, _, _, _) ) -> lookup_(Tree, Key, Value) ; must_be(btree, Tree) ).
get_assoc(Key, Tree, Value, New, NewValue) :- get_assoc(Key, Tree, Value), put_assoc(Key, Tree, NewValue, New).

lookup_(t(Here, Held, _, Left, Right), Key, Value) :-
    compare(Order, Key, Here),
    ( Order == (<) -> lookup_(Left, Key, Value) ; Order == (>) -> lookup_(Right, Key, Value) ; Value = Held ).

put_assoc(Key, Tree, Value, New) :- ( var(Tree) -> instantiation_error(Tree) ; insert_(Tree, Key, Value, New, _) ).

% The last argument says whether the height changed.
insert_(t, Key, Value, t(Key, Value, -, t, t), yes).
insert_(t(K, V, Balance, Left, Right), Key, Value, New, Grew) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert_(Left, Key, Value, Sub, Changed), grown_(Changed, <, t(K, V, Balance, Sub, Right), New, Grew)
    ;   Order == (>)
    ->  insert_(Right, Key, Value, Sub, Changed), grown_(Changed, >, t(K, V, Balance, Left, Sub), New, Grew)
    ;   New = t(K, Value, Balance, Left, Right), Grew = no
    ).

grown_(no, _, Tree, Tree, no).
grown_(yes, Lean, Tree, New, Grew) :- tilt_(Tree, Lean, New), ( New = t(_, _, -, _, _) -> Grew = no ; Grew = yes ).

shrunk_(no, _, Tree, Tree, no).
shrunk_(yes, Lean, Tree, New, Shrank) :-
    tilt_(Tree, Lean, New), ( New = t(_, _, -, _, _) -> Shrank = yes ; Shrank = no ).

% Tips a node's balance one step towards Lean, rotating if it already leans that way.
tilt_(t(K, V, Balance, Left, Right), Lean, New) :-
    (   Balance == (-) -> New = t(K, V, Lean, Left, Right)
    ;   Balance \== Lean -> New = t(K, V, -, Left, Right)
    ;   Lean == (<) -> Left = t(LK, LV, Below, A, B), raise_left_(Below, LK, LV, A, B, K, V, Right, New)
    ;   Right = t(RK, RV, Below, A, B), raise_right_(Below, K, V, Left, RK, RV, A, B, New)
    ).

raise_left_(<, LK, LV, A, B, K, V, Right, t(LK, LV, -, A, t(K, V, -, B, Right))).
raise_left_(-, LK, LV, A, B, K, V, Right, t(LK, LV, >, A, t(K, V, <, B, Right))).
raise_left_(>, LK, LV, A, t(MK, MV, Middle, B, C), K, V, Right,
            t(MK, MV, -, t(LK, LV, First, A, B), t(K, V, Second, C, Right))) :-
    split_balance_(Middle, First, Second).

raise_right_(>, K, V, Left, RK, RV, A, B, t(RK, RV, -, t(K, V, -, Left, A), B)).
raise_right_(-, K, V, Left, RK, RV, A, B, t(RK, RV, <, t(K, V, >, Left, A), B)).
raise_right_(<, K, V, Left, RK, RV, t(MK, MV, Middle, A, B), C,
             t(MK, MV, -, t(K, V, First, Left, A), t(RK, RV, Second, B, C))) :-
    split_balance_(Middle, First, Second).

split_balance_(-, -, -).
split_balance_(<, -, >).
split_balance_(>, <, -).

del_min_assoc(Tree, Key, Value, New) :- take_least_(Tree, Key, Value, New, _).
del_max_assoc(Tree, Key, Value, New) :- max_assoc(Tree, Key, Value), remove_(Tree, Key, _, New, _).
del_assoc(Key, Tree, Value, New) :- remove_(Tree, Key, Value, New, _).

take_least_(t(K, V, Balance, Left, Right), Key, Value, New, Shrank) :-
    (   Left == t
    ->  Key = K, Value = V, New = Right, Shrank = yes
    ;   take_least_(Left, Key, Value, Sub, Changed), shrunk_(Changed, >, t(K, V, Balance, Sub, Right), New, Shrank)
    ).

remove_(t(K, V, Balance, Left, Right), Key, Value, New, Shrank) :-
    (   Key @< K
    ->  remove_(Left, Key, Value, Sub, Changed), shrunk_(Changed, >, t(K, V, Balance, Sub, Right), New, Shrank)
    ;   Key @> K
    ->  remove_(Right, Key, Value, Sub, Changed), shrunk_(Changed, <, t(K, V, Balance, Left, Sub), New, Shrank)
    ;   Right == t -> Value = V, New = Left, Shrank = yes
    ;   Value = V, take_least_(Right, NK, NV, Sub, Changed),
        shrunk_(Changed, <, t(NK, NV, Balance, Left, Sub), New, Shrank)
    ).

min_assoc(t(K, V, _, Left, _), Key, Value) :- ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).
max_assoc(t(K, V, _, _, Right), Key, Value) :- ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

list_to_assoc(Pairs, Tree) :-
    keysort(Pairs, Sorted), sort(1, @<, Sorted, Distinct),
    ( same_length(Sorted, Distinct) -> ord_list_to_assoc(Sorted, Tree) ; domain_error(unique_key_pairs, Pairs) ).

ord_list_to_assoc(Pairs, Tree) :- length(Pairs, Count), build_tree_(Count, Pairs, [], _, Tree).

build_tree_(Count, Pairs, Rest, Height, Tree) :-
    (   Count =:= 0
    ->  Rest = Pairs, Height = 0, Tree = t
    ;   OnRight is (Count - 1) // 2, OnLeft is Count - 1 - OnRight,
        build_tree_(OnLeft, Pairs, [Key-Value|Later], LeftHeight, Left),
        build_tree_(OnRight, Later, Rest, RightHeight, Right),
        Height is LeftHeight + 1, ( LeftHeight > RightHeight -> Balance = (<) ; Balance = (-) ),
        Tree = t(Key, Value, Balance, Left, Right)
    ).

assoc_to_list(Tree, Pairs) :- ( var(Tree) -> instantiation_error(Tree) ; in_order_(Tree, Pairs, []) ).
assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), pairs_keys(Pairs, Keys).
assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), pairs_values(Pairs, Values).
gen_assoc(Key, Tree, Value) :-
    ( ground(Key) -> get_assoc(Key, Tree, Value) ; assoc_to_list(Tree, Pairs), member(Key-Value, Pairs) ).

in_order_(t, Pairs, Pairs).
in_order_(t(Key, Value, _, Left, Right), Pairs, Tail) :-
    in_order_(Left, Pairs, [Key-Value|Later]), in_order_(Right, Later, Tail).

map_assoc(Goal, Tree) :- assoc_to_values(Tree, Values), maplist(Goal, Values).
map_assoc(Goal, Tree, New) :- map_tree_(Tree, Goal, New).

map_tree_(t, _, t).
map_tree_(t(Key, Value, Balance, Left, Right), Goal, t(Key, New, Balance, NewLeft, NewRight)) :-
    map_tree_(Left, Goal, NewLeft), call(Goal, Value, New), map_tree_(Right, Goal, NewRight).
