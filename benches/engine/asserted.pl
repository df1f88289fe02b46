% Breadth-first search of a knight's 500x500 board, with the queue and the visited squares in the database.
:- dynamic queue/2, visited/1.

run :- assertz(visited(0)), assertz(queue(0, 0)), search(0, Depth), print(Depth), nl.

search(Deepest, Result) :-
    (   retract(queue(Square, Depth))
    ->  Next is Depth + 1, queue_neighbours(Square, Next), search(Depth, Result)
    ;   Result = Deepest
    ).

queue_neighbours(Square, Depth) :-
    move(Square, To), \+ visited(To), assertz(visited(To)), assertz(queue(To, Depth)), fail.
queue_neighbours(_, _).

move(From, To) :-
    jump(Down, Across), Row is From // 500 + Down, Column is From mod 500 + Across,
    Row >= 0, Row < 500, Column >= 0, Column < 500, To is Row * 500 + Column.

jump(1, 2). jump(2, 1). jump(-1, 2). jump(-2, 1). jump(1, -2). jump(2, -1). jump(-1, -2). jump(-2, -1).
