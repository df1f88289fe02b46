% Shunting: wagons pass between the ends of three sidings.
start(yard([3,1,6,2,7,5,4], [], [])).
goal(yard([1,2,3,4,5,6,7], [], [])).

move(yard([W|A], B, C), yard(A, B1, C)) :- append(B, [W], B1).
move(yard(A, [W|B], C), yard(A, B, [W|C])).
move(yard(A, B, C), yard([W|A], B, C1)) :- append(C1, [W], C).
move(yard(A, B, [W|C]), yard([W|A], B, C)).
