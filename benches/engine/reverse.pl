% Naive reverse of 30 items, 100,000 times: 49.6 million calls.
run :-
    numlist(1, 30, List),
    ( between(1, 100000, _), naive_reverse(List, _), fail ; naive_reverse(List, Last), print(Last), nl ).

naive_reverse([], []).
naive_reverse([Item|Items], Reversed) :- naive_reverse(Items, Rest), concatenate(Rest, [Item], Reversed).

concatenate([], List, List).
concatenate([Item|Front], Back, [Item|List]) :- concatenate(Front, Back, List).
