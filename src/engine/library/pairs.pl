% Lists of Key-Value pairs.

pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :- pairs_keys_values(Pairs, Keys, Values).

pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values), pairs_keys_values(Flipped, Values, Keys), !, keysort(Flipped, Transposed).

map_list_to_pairs(Goal, Values, Pairs) :- keyed_by_(Values, Goal, Pairs).

keyed_by_([], _, []).
keyed_by_([Value|Values], Goal, [Key-Value|Pairs]) :- call(Goal, Value, Key), keyed_by_(Values, Goal, Pairs).

group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    values_of_(Pairs, Key, Values, Rest), group_pairs_by_key(Rest, Groups).

values_of_(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Others], Next == Key
    ->  Values = [Value|More], values_of_(Others, Key, More, Rest)
    ;   Values = [], Rest = Pairs
    ).
