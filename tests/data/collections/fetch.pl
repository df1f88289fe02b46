% Fetch parcels on a grid. What has been picked up is a list, the latest first.
start(s(1-1, [])).
goal(s(1-1, Bag)) :- length(Bag, 5).

parcel(2-7, tea). parcel(5-3, jam). parcel(8-8, oil). parcel(9-2, rice). parcel(4-9, salt).
move(s(X-Y, Bag), s(U-V, Next)) :-
    member(DX-DY, [0-1, 1-0, 0-(-1), -1-0]), U is X + DX, V is Y + DY, between(1, 9, U), between(1, 9, V),
    ( parcel(U-V, Thing), \+ member(Thing, Bag) -> Next = [Thing|Bag] ; Next = Bag ).
