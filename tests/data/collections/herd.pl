% Six like sheep start in one pen, and go on to the next one at a time.
start([1, 1, 1, 1, 1, 1]).
goal([5, 5, 5, 5, 5, 5]).

move(Pens, Sorted) :- select(Pen, Pens, Next, Moved), Pen < 5, Next is Pen + 1, msort(Moved, Sorted).
