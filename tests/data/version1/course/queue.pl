% A priority queue, kept as a list of Key-Item in the standard order of the keys.

queue_empty([]).

% queue_add(Key, Item, Queue0, Queue): among equal keys, the newest item goes first.
queue_add(Key, Item, [First-Other|Rest0], [First-Other|Rest]) :-
    First @< Key,
    !,
    queue_add(Key, Item, Rest0, Rest).
queue_add(Key, Item, Queue, [Key-Item|Queue]).

% queue_take(Queue, Item, Rest): Item has the lowest key. Fails where the queue is empty.
queue_take([_-Item|Rest], Item, Rest).
