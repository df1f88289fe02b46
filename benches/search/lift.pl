% A lift takes one or two generators or chips between four floors. A chip must not be with another's generator unless
% its own is there too. A state is the lift's floor and a sorted list of the floors of each pair.
move(Floor-Pairs, To-Sorted) :-
    member(Step, [1, -1]), To is Floor + Step, between(1, 4, To),
    carry(Floor, To, Pairs, One), ( Moved = One ; carry(Floor, To, One, Moved) ),
    msort(Moved, Sorted).

carry(From, To, Pairs, Moved) :- select(From-Chip, Pairs, To-Chip, Moved).
carry(From, To, Pairs, Moved) :- select(Generator-From, Pairs, Generator-To, Moved).

unsafe(_-Pairs) :- member(Generator-Chip, Pairs), Generator =\= Chip, memberchk(Chip-_, Pairs).
