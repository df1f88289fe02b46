% Change coins: a state is a sorted list with repeats, whose length varies.
start([1,1,1,2,5,10,10]).
goal([5,5,20]).

trade([1,1], [2]). trade([1,2,2], [5]). trade([5,5], [10]). trade([10,10], [20]).
take([], Purse, Purse).
take([C|Cs], Purse, Rest) :- selectchk(C, Purse, Less), take(Cs, Less, Rest).

move(Purse, Next) :-
    ( trade(Give, Get) ; trade(Get, Give) ), take(Give, Purse, Rest),
    append(Get, Rest, All), length(All, N), N =< 12, msort(All, Next).
