% Peg solitaire on a triangle of 15 holes.
start([o, x,x, x,x,x, x,x,x,x, x,x,x,x,x]).
goal(Board) :- aggregate_all(count, member(x, Board), 1).

move(Board, Next) :-
    ( line(From, Over, To) ; line(To, Over, From) ),
    nth1(From, Board, x), nth1(Over, Board, x), nth1(To, Board, o),
    foldl([Place-Mark, Old, New]>>set(Place, Mark, Old, New), [From-o, Over-o, To-x], Board, Next).

set(Place, Mark, Old, New) :- Skip is Place - 1, length(Front, Skip), append(Front, [_|Back], Old), append(Front, [Mark|Back], New).

line(1,2,4). line(2,4,7). line(4,7,11). line(3,5,8). line(5,8,12). line(6,9,13).
line(1,3,6). line(3,6,10). line(6,10,15). line(2,5,9). line(5,9,14). line(4,8,13).
line(4,5,6). line(7,8,9). line(8,9,10). line(11,12,13). line(12,13,14). line(13,14,15).
