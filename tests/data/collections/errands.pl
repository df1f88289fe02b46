% Things lie about in no order, and are carried from room to room, two at a time.
start(at(1, [], [rope-2, key-3, lamp-1, coin-3])).
goal(at(1, [coin, key], _)).

move(at(Room, Held, Lying), at(Next, Held, Lying)) :- Next is Room mod 3 + 1.
move(at(Room, Held, Lying), at(Room, More, Left)) :-
    length(Held, Count), Count < 2, select(Thing-Room, Lying, Left), sort([Thing|Held], More).
move(at(Room, Held, Lying), at(Room, Fewer, More)) :- select(Thing, Held, Fewer), sort([Thing-Room|Lying], More).
