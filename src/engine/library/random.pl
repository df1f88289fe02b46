% Random choices.

set_random(Option) :- ( Option = seed(Seed) -> seed_(Seed) ; domain_error(random_option, Option) ).
set_seed(Seed) :- seed_(Seed).
randomize :- seed_(random).

random(Float) :- Float is random_float.
random(Low, High, Number) :-
    (   integer(Low), integer(High)
    ->  Low < High, Number is Low + random(High - Low)
    ;   Number is Low + (High - Low) * random_float
    ).
random_between(Low, High, Number) :-
    must_be(integer, Low), must_be(integer, High), Low =< High, Number is Low + random(High - Low + 1).
maybe :- random(2) =:= 0.
maybe(Probability) :- random_float < Probability.
maybe(Times, Among) :- random(Among) < Times.

random_member(Item, List) :- random_select(Item, List, _).
random_select(Item, List, Rest) :-
    (   is_list(List) -> length(List, Count) ; must_be(list, Rest), length([_|Rest], Count) ),
    Count > 0, Position is random(Count), nth0(Position, List, Item, Rest).

random_permutation(List, Shuffled) :-
    (   is_list(List) -> random_keys_(List, Keyed), keysort(Keyed, Sorted), pairs_values(Sorted, Shuffled)
    ;   must_be(list, Shuffled), random_permutation(Shuffled, List)
    ).

random_keys_([], []).
random_keys_([Item|Items], [Key-Item|Keyed]) :- Key is random_float, random_keys_(Items, Keyed).

randseq(Count, High, List) :-
    findall(N, between(1, High, N), All), random_permutation(All, Shuffled), length(List, Count),
    append(List, _, Shuffled).
randset(Count, High, Set) :- randseq(Count, High, List), sort(List, Set).
