% Sets that backtracking leaves alone, as hash tables: nb_set(Buckets, Size). Variants count as the same item.

empty_nb_set(Set) :- ( var(Set) -> buckets_(16, [], Buckets), Set = nb_set(Buckets, 0) ; Set = nb_set(_, 0) ).
size_nb_set(nb_set(_, Size), Size).

add_nb_set(Item, Set) :- add_nb_set(Item, Set, _).
add_nb_set(Item, Set, IsNew) :-
    Set = nb_set(Buckets, Size), functor(Buckets, _, Count), bucket_(Count, Item, Position),
    arg(Position, Buckets, Bucket),
    (   member(Held, Bucket), ( ground(Held) -> Held == Item ; Held =@= Item )
    ->  IsNew = false
    ;   IsNew = true, nb_setarg(Position, Buckets, [Item|Bucket]), Larger is Size + 1, nb_setarg(2, Set, Larger),
        (   Larger > Count
        ->  nb_set_items_(Set, Items), More is 4 * Count, buckets_(More, Items, Wider), nb_setarg(1, Set, Wider)
        ;   true
        )
    ).

nb_set_to_list(Set, List) :- nb_set_items_(Set, Items), sort(Items, List).
gen_nb_set(Set, Item) :- nb_set_to_list(Set, List), member(Item, List).

nb_set_items_(nb_set(Buckets, _), Items) :- Buckets =.. [_|Lists], append(Lists, Items).

bucket_(Count, Item, Position) :-
    ( ground(Item) -> Key = Item ; copy_term_nat(Item, Key), numbervars(Key) ),
    term_hash(Key, Hash), Position is Hash mod Count + 1.

buckets_(Count, Items, Buckets) :-
    findall([], between(1, Count, _), Lists), Buckets =.. [buckets|Lists], fill_buckets_(Items, Count, Buckets).

fill_buckets_([], _, _).
fill_buckets_([Item|Items], Count, Buckets) :-
    bucket_(Count, Item, Position), arg(Position, Buckets, Bucket), setarg(Position, Buckets, [Item|Bucket]),
    fill_buckets_(Items, Count, Buckets).
