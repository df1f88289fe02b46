% A deterministic loop of 100 million steps, each of which builds a term and drops the one before.
run :- count(0, 100000000, none, Last), print(Last), nl.

count(Step, End, Held, Last) :-
    ( Step < End -> Next is Step + 1, count(Next, End, step(Step, [Next]), Last) ; Last = Held ).
