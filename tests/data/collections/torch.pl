% Cross a bridge by night, two at a time. Each side is an ordered set of walkers' times.
start(s([1,2,5,8,9,12,14,17,20,23,27,31], [], near)).
goal(s([], _, _)).

move(s(Near, Far, near), s(Near1, Far1, far), Party, Time) :- cross(Near, Far, Near1, Far1, Party, Time).
move(s(Near, Far, far), s(Near1, Far1, near), Party, Time) :- cross(Far, Near, Far1, Near1, Party, Time).

cross(Here, There, Here1, There1, Party, Time) :-
    ( member(A, Here), Party = [A] ; append(_, [A|Later], Here), member(B, Later), Party = [A,B] ),
    max_list(Party, Time), subtract(Here, Party, Here1), append(Party, There, All), msort(All, There1).
