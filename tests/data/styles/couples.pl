% Couples cross by way of an island. No wife may be with another man unless her husband is there.
start(s(left, [left-left, left-left, left-left, left-left, left-left])).
goal(s(right, Couples)) :- maplist(=(right-right), Couples).

board(From, To, Couples, Next) :- select(From-Wife, Couples, To-Wife, Next).
board(From, To, Couples, Next) :- select(Husband-From, Couples, Husband-To, Next).

move(s(From, Couples), s(To, Next)) :-
    member(To, [left, island, right]), To \== From,
    board(From, To, Couples, Between),
    ( Next = Between ; board(From, To, Between, Next) ).

unsafe(s(_, Couples)) :- select(Husband-Wife, Couples, Others), Husband \== Wife, member(Wife-_, Others).
