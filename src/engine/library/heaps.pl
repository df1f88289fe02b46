% Priority queues as pairing heaps: heap(Tree, Size), where a tree is nil or t(Key, Priority, Children).
% Ties come out in the same order as in SWI-Prolog, on which the output of a search can depend.

empty_heap(heap(nil, 0)).
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).
is_heap(Term) :- nonvar(Term), Term = heap(_, Size), integer(Size).
heap_size(heap(_, Size), Size).

add_to_heap(heap(Tree, Size), Priority, Key, heap(New, Larger)) :-
    link_(Tree, t(Key, Priority, []), New), Larger is Size + 1.

min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).
min_of_heap(Heap, Priority, Key, NextPriority, NextKey) :-
    get_from_heap(Heap, Priority, Key, Rest), min_of_heap(Rest, NextPriority, NextKey).

get_from_heap(heap(t(Key, Priority, Children), Size), Priority, Key, heap(New, Smaller)) :-
    link_pairs_(Children, New), Smaller is Size - 1.

delete_from_heap(Heap, Priority, Key, New) :-
    get_from_heap(Heap, Least, First, Rest),
    (   First-Least = Key-Priority
    ->  New = Rest
    ;   delete_from_heap(Rest, Priority, Key, Without), add_to_heap(Without, Least, First, New)
    ).

merge_heaps(heap(Left, LeftSize), heap(Right, RightSize), heap(New, Size)) :-
    link_(Left, Right, New), Size is LeftSize + RightSize.

list_to_heap(Pairs, Heap) :- must_be(list, Pairs), add_pairs_(Pairs, heap(nil, 0), Heap).

add_pairs_([], Heap, Heap).
add_pairs_([Priority-Key|Pairs], Before, Heap) :-
    add_to_heap(Before, Priority, Key, After), add_pairs_(Pairs, After, Heap).

heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Others], heap_to_list(Rest, Others)
    ;   Pairs = []
    ).

link_(nil, Tree, Tree).
link_(t(Key, Priority, Children), Other, New) :-
    (   Other == nil
    ->  New = t(Key, Priority, Children)
    ;   Other = t(OtherKey, OtherPriority, OtherChildren),
        (   Priority @< OtherPriority
        ->  New = t(Key, Priority, [Other|Children])
        ;   New = t(OtherKey, OtherPriority, [t(Key, Priority, Children)|OtherChildren])
        )
    ).

link_pairs_([], nil).
link_pairs_([First|Trees], New) :-
    (   Trees == []
    ->  New = First
    ;   Trees = [Second|Rest], link_(First, Second, Pair), link_pairs_(Rest, Others), link_(Pair, Others, New)
    ).
