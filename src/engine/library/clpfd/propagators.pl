% What each kind of constraint takes from the domains of its variables. One that can no longer fail kills itself.

fd_propagator_(linear(Relation, All, Total), Propagator) :-
    fd_unknowns_(All, Total, Terms, Constant), fd_relation_(Relation, Terms, Constant, Propagator).
fd_propagator_(function(Name, X, Y, Z), Propagator) :-
    ( memberchk(Name, [/, //, div, mod, rem]) -> fd_remove_(Y, 0) ; true ),
    fd_domain_(X, Xs), fd_domain_(Y, Ys),
    (   integer(X), integer(Y) -> fd_kill_(Propagator), fd_apply_(Name, X, Y, Value), Z = Value
    ;   Name == (*), ( integer(X) ; integer(Y) ) -> fd_kill_(Propagator), fd_compare_(#=, X * Y, Z, 0)
    ;   Name \== abs, Name \== (^), fd_is_small_(Xs, Ys) -> fd_supported_(Name, X, Y, Z)
    ;   fd_bounds_(Name, X, Y, Z, Xs, Ys)
    ).
fd_propagator_(different(Terms), Propagator) :-
    fd_split_(Terms, Values, Variables),
    (   Values == [] -> true
    ;   sort(Values, Distinct), same_length(Values, Distinct),
        ( Variables = [_, _|_] -> setarg(2, Propagator, different(Variables)) ; fd_kill_(Propagator) ),
        fd_remove_all_(Values, Variables)
    ).
fd_propagator_(distinct(Terms), Propagator) :-
    fd_split_(Terms, _, Variables),
    (   Variables = [_, _|_]
    ->  ( fd_masks_(Variables, Base, Masks) -> fd_match_all_(Variables, Base, Masks) ; true )
    % The all_different/1 that goes with it does the rest.
    ;   fd_kill_(Propagator)
    ).

fd_relation_(#\=, Terms, Constant, Propagator) :-
    (   Terms == [] -> fd_kill_(Propagator), Constant =\= 0
    ;   Terms = [Factor*X]
    ->  fd_kill_(Propagator),
        ( Constant mod Factor =:= 0 -> Value is Constant // Factor, fd_remove_(X, Value) ; fd_attributes_(X, _) )
    ;   true
    ).
fd_relation_(#=<, Terms, Constant, Propagator) :-
    fd_ranges_(Terms, Ranges, 0, Low, 0, Lows, 0, High, 0, Highs),
    (   Highs =:= 0, High =< Constant -> fd_kill_(Propagator)
    ;   ( Lows =:= 0 -> Low =< Constant ; true ), ( Terms = [_] -> fd_kill_(Propagator) ; true ),
        % Two infinite upper bounds leave every term without a lower one.
        fd_tighten_(Ranges, Constant, Low, Lows, 0, 2)
    ).
fd_relation_(#=, Terms, Constant, Propagator) :-
    (   Terms == [] -> fd_kill_(Propagator), Constant =:= 0
    ;   Terms = [Factor*X] -> fd_kill_(Propagator), Constant mod Factor =:= 0, Value is Constant // Factor, X = Value
    ;   Terms = [A*X, B*Y], abs(A) =:= 1, abs(B) =:= 1
    ->  Sign is -A * B, fd_follow_(X, Sign, A * Constant, Y), fd_follow_(Y, Sign, B * Constant, X)
    ;   fd_divisor_(Terms, 0, Divisor), Constant mod Divisor =:= 0,
        fd_ranges_(Terms, Ranges, 0, Low, 0, Lows, 0, High, 0, Highs),
        fd_tighten_(Ranges, Constant, Low, Lows, High, Highs)
    ).

% Narrows X to the values of Sign * Y + Shift.
fd_follow_(X, Sign, Expression, Y) :-
    Shift is Expression, fd_domain_(Y, d(_, _, Intervals)), fd_image_(Intervals, Sign, Shift, Image), fd_within_(X, Image).

fd_divisor_([], Divisor, Divisor).
fd_divisor_([Factor*_|Terms], Before, Divisor) :- After is gcd(Before, Factor), fd_divisor_(Terms, After, Divisor).

% The range of each term; the sums of the finite lower and upper bounds, and the numbers of infinite ones.
fd_ranges_([], [], Low, Low, Lows, Lows, High, High, Highs, Highs).
fd_ranges_([Factor*X|Terms], [range(Factor, X, From, To)|Ranges], Low0, Low, Lows0, Lows, High0, High, Highs0, Highs) :-
    fd_domain_(X, d(Min, Max, _)), ( Factor > 0 -> First = Min, Last = Max ; First = Max, Last = Min ),
    (   integer(First) -> From is Factor * First, Low1 is Low0 + From, Lows1 = Lows0
    ;   From = inf, Low1 = Low0, Lows1 is Lows0 + 1
    ),
    (   integer(Last) -> To is Factor * Last, High1 is High0 + To, Highs1 = Highs0
    ;   To = sup, High1 = High0, Highs1 is Highs0 + 1
    ),
    fd_ranges_(Terms, Ranges, Low1, Low, Lows1, Lows, High1, High, Highs1, Highs).

% Each term lies within what the others leave of the constant.
fd_tighten_([], _, _, _, _, _).
fd_tighten_([range(Factor, X, From, To)|Ranges], Constant, Low, Lows, High, Highs) :-
    (   Lows =:= 0 -> Most is Constant - Low + From
    ;   Lows =:= 1, From == inf -> Most is Constant - Low
    ;   Most = sup
    ),
    (   Highs =:= 0 -> Least is Constant - High + To
    ;   Highs =:= 1, To == sup -> Least is Constant - High
    ;   Least = inf
    ),
    ( ( fd_below_(From, Least) ; fd_below_(Most, To) ) -> fd_scaled_between_(Factor, X, Least, Most) ; true ),
    fd_tighten_(Ranges, Constant, Low, Lows, High, Highs).

fd_scaled_between_(Factor, X, Least, Most) :-
    ( Factor > 0 -> First = Least, Last = Most ; First = Most, Last = Least ),
    ( integer(First) -> Low is -(-First div Factor) ; Low = inf ),
    ( integer(Last) -> High is Last div Factor ; High = sup ),
    fd_between_(X, Low, High).

fd_is_small_(Xs, Ys) :-
    Xs = d(A, B, _), Ys = d(C, D, _), \+ ( member(Bound, [A, B, C, D]), \+ ( integer(Bound), abs(Bound) < 1 << 31 ) ),
    fd_size_(Xs, Some), fd_size_(Ys, Others), Some =< 100, Some * Others =< 100.

% Keeps just the values that are part of a solution, by trying them all.
fd_supported_(Name, X, Y, Z) :-
    fd_domain_(X, d(_, _, Xs)), fd_domain_(Y, d(_, _, Ys)), fd_domain_(Z, d(_, _, Zs)),
    findall(A-(B-C), ( fd_value_(up, Xs, A), fd_value_(up, Ys, B), fd_apply_(Name, A, B, C), fd_contains_(Zs, C) ), All),
    pairs_keys_values(All, As, Rest), pairs_keys_values(Rest, Bs, Cs),
    fd_among_(X, As), fd_among_(Y, Bs), fd_among_(Z, Cs).

fd_among_(Term, Values) :- sort(Values, Sorted), fd_values_intervals_(Sorted, Intervals), fd_within_(Term, Intervals).

% Reasons on bounds alone. A bound that is left too wide costs time, and never a solution.
fd_bounds_(abs, X, _, Z, d(_, _, Xs), _) :-
    fd_both_signs_(Xs, Signed), fd_intersection_(Signed, [0-sup], Sizes), fd_within_(Z, Sizes),
    fd_domain_(Z, d(_, _, Zs)), fd_both_signs_(Zs, Allowed), fd_within_(X, Allowed).
fd_bounds_(*, X, Y, Z, Xs, Ys) :-
    fd_product_(Xs, Ys, Low, High), fd_between_(Z, Low, High), fd_factor_(X, Ys, Z), fd_factor_(Y, Xs, Z).
fd_bounds_(/, X, Y, Z, Xs, Ys) :-
    fd_magnitude_(Xs, Most), fd_symmetric_(Z, Most), fd_domain_(Z, Zs), fd_product_(Ys, Zs, Low, High),
    fd_between_(X, Low, High), fd_factor_(Z, Ys, X), fd_factor_(Y, Zs, X).
fd_bounds_(//, X, Y, Z, Xs, Ys) :- fd_quotient_(X, Y, Z, Xs, Ys).
fd_bounds_(div, X, Y, Z, Xs, Ys) :- fd_quotient_(X, Y, Z, Xs, Ys).
fd_bounds_(mod, X, Y, Z, d(Min, Max, _), d(Low, High, _)) :-
    fd_shifted_(Low, 1, Above), fd_least_(Above, 0, From), fd_shifted_(High, -1, Below), fd_most_(Below, 0, To),
    fd_between_(Z, From, To),
    (   integer(Y), integer(Z), Y > 0
    ->  ( integer(Min) -> First is Min + (Z - Min) mod Y ; First = inf ),
        ( integer(Max) -> Last is Max - (Max - Z) mod Y ; Last = sup ), fd_between_(X, First, Last)
    ;   true
    ).
fd_bounds_(rem, _, _, Z, d(Min, Max, _), Ys) :-
    fd_least_(Min, 0, From), fd_most_(Max, 0, To), fd_between_(Z, From, To),
    fd_magnitude_(Ys, Size), fd_shifted_(Size, -1, Most), fd_symmetric_(Z, Most).
fd_bounds_(min, X, Y, Z, d(A, B, _), d(C, D, _)) :-
    fd_least_(A, C, Low), fd_least_(B, D, High), fd_between_(Z, Low, High), fd_domain_(Z, d(Min, Max, _)),
    ( fd_below_(Max, C) -> XMost = Max ; XMost = sup ), ( fd_below_(Max, A) -> YMost = Max ; YMost = sup ),
    fd_between_(X, Min, XMost), fd_between_(Y, Min, YMost).
fd_bounds_(max, X, Y, Z, d(A, B, _), d(C, D, _)) :-
    fd_most_(A, C, Low), fd_most_(B, D, High), fd_between_(Z, Low, High), fd_domain_(Z, d(Min, Max, _)),
    ( fd_below_(D, Min) -> XLeast = Min ; XLeast = inf ), ( fd_below_(B, Min) -> YLeast = Min ; YLeast = inf ),
    fd_between_(X, XLeast, Max), fd_between_(Y, YLeast, Max).
fd_bounds_(^, X, Y, Z, Xs, d(Least, Most, _)) :-
    Xs = d(Min, _, _), fd_magnitude_(Xs, Size), fd_power_(Size, Most, Power), fd_outward_(-1, Power, _, High),
    fd_symmetric_(Z, High),
    (   \+ fd_below_(Min, 1), integer(Least) -> fd_power_(Min, Least, Lowest), fd_outward_(Lowest, 0, Low, _)
    ;   ( Min == 0 ; integer(Y), Y mod 2 =:= 0 ) -> Low = 0
    ;   Low = inf
    ),
    fd_between_(Z, Low, sup), fd_domain_(Z, Zs), fd_magnitude_(Zs, Top),
    (   integer(Y), Y > 0, integer(Top)
    ->  fd_root_(Top, Y, Root), fd_symmetric_(X, Root),
        ( integer(Z) -> Opposite is -Root, fd_among_(X, [Opposite, Root]), fd_root_sign_(X, Y, Z) ; true )
    ;   \+ fd_below_(Min, 2), integer(Top) -> Top > 0, Steps is msb(Top), fd_between_(Y, 0, Steps),
        ( integer(X), integer(Z) -> Exponent is round(log(Z) / log(X)), Y = Exponent ; true )
    ;   true
    ).

fd_root_sign_(X, Exponent, Power) :-
    ( Exponent mod 2 =:= 0 -> true ; Power < 0 -> fd_between_(X, inf, 0) ; fd_between_(X, 0, sup) ).

% The greatest integer whose power is within Top.
fd_root_(Top, Exponent, Root) :-
    Near is round(float(Top) ** (1.0 / Exponent)),
    (   Exponent =:= 1 -> Root = Top
    ;   catch(Near ^ Exponent =< Top, error(evaluation_error(_), _), fail) -> Root = Near
    ;   Root is Near - 1
    ).

% Of a base that is not negative, and sup where that is too large to work out.
fd_power_(Base, Exponent, Power) :-
    (   ( integer(Base), Base =< 1 ; fd_below_(Exponent, 1) ) -> Power = 1
    ;   integer(Base), integer(Exponent), Exponent * log(Base) < 42 -> Power is Base ^ Exponent
    ;   Power = sup
    ).

fd_both_signs_(Intervals, Both) :- fd_mirrored_(Intervals, Intervals, All), fd_union_(All, Both).

fd_magnitude_(d(Min, Max, _), Most) :- fd_opposite_(Min, Opposite), fd_most_(Opposite, Max, Most).

fd_symmetric_(Term, Most) :- fd_opposite_(Most, Least), fd_between_(Term, Least, Most).

fd_product_(d(A, B, _), d(C, D, _), Low, High) :-
    fd_times_(A, C, P), fd_times_(A, D, Q), fd_times_(B, C, R), fd_times_(B, D, S),
    fd_least_(P, Q, Low1), fd_least_(R, S, Low2), fd_least_(Low1, Low2, Least),
    fd_most_(P, Q, High1), fd_most_(R, S, High2), fd_most_(High1, High2, Most), fd_outward_(Least, Most, Low, High).

% A product beyond 64 bits counts as infinite.
fd_times_(X, Y, Product) :-
    (   ( X == 0 ; Y == 0 ) -> Product = 0
    ;   integer(X), integer(Y), abs(float(X) * Y) < 4.0e18 -> Product is X * Y
    ;   ( fd_below_(X, 0) -> fd_below_(Y, 0) ; fd_below_(0, Y) ) -> Product = sup
    ;   Product = inf
    ).

% Widens bounds that are so large that sums of them might overflow.
fd_outward_(Least, Most, Low, High) :-
    Top is 1 << 56, Bottom is -Top,
    ( fd_below_(Least, Bottom) -> Low = inf ; fd_least_(Least, Top, Low) ),
    ( fd_below_(Top, Most) -> High = sup ; fd_most_(Most, Bottom, High) ).

% Narrows X, given that X * Y = Z and the domain of Y.
fd_factor_(X, d(Min, Max, Ys), Z) :-
    fd_domain_(Z, Zs), Zs = d(Low, High, Intervals),
    (   fd_contains_(Intervals, 0), fd_contains_(Ys, 0) -> true
    ;   ( fd_contains_(Intervals, 0) -> true ; fd_remove_(X, 0) ),
        (   integer(Min), Min >= 0, integer(Low), Low >= 0
        ->  ( integer(Max), Max > 0 -> Least is -(-Low div Max) ; Least = 0 ),
            ( integer(High) -> Most is High // max(Min, 1) ; Most = sup ), fd_between_(X, Least, Most)
        ;   fd_magnitude_(Zs, Most), fd_symmetric_(X, Most)
        )
    ).

% For both kinds of division, which agree where nothing is negative.
fd_quotient_(X, _, Z, Xs, Ys) :-
    Xs = d(A, B, _), Ys = d(C, D, _),
    (   integer(A), A >= 0, integer(C), C > 0
    ->  ( integer(D) -> Low is A // D ; Low = 0 ), ( integer(B) -> High is B // C ; High = sup ),
        fd_between_(Z, Low, High), fd_domain_(Z, d(Min, Max, _)), fd_shifted_(Max, 1, Next),
        fd_times_(Min, C, Least), fd_times_(Next, D, Beyond), fd_shifted_(Beyond, -1, Most),
        fd_outward_(Least, Most, From, To), fd_between_(X, From, To)
    ;   fd_magnitude_(Xs, Size), fd_symmetric_(Z, Size),
        fd_domain_(Z, Zs), fd_magnitude_(Zs, Times), fd_shifted_(Times, 1, Next), fd_magnitude_(Ys, Divisor),
        fd_times_(Next, Divisor, Most), fd_outward_(0, Most, _, To), fd_symmetric_(X, To)
    ).

fd_split_([], [], []).
fd_split_([Term|Terms], Values, Variables) :-
    (   var(Term) -> Variables = [Term|Rest], fd_split_(Terms, Values, Rest)
    ;   Values = [Term|Rest], fd_split_(Terms, Rest, Variables)
    ).

fd_remove_all_([], _).
fd_remove_all_([Value|Values], Terms) :- fd_remove_from_(Terms, Value), fd_remove_all_(Values, Terms).

fd_remove_from_([], _).
fd_remove_from_([Term|Terms], Value) :- fd_remove_(Term, Value), fd_remove_from_(Terms, Value).

% all_distinct/1 keeps a value only where it is part of a matching of all variables to values (Regin, 1994).
% Sets of values are bits from Base up, so this fails, and nothing is pruned, where they span more than 60.
fd_masks_(Variables, Base, Masks) :-
    maplist(system:fd_domain_, Variables, Domains), fd_span_(Domains, sup, Base, inf, Top),
    integer(Base), integer(Top), Top - Base < 60, maplist(system:fd_mask_(Base), Domains, Masks).

fd_span_([], Low, Low, High, High).
fd_span_([d(Min, Max, _)|Domains], Low0, Low, High0, High) :-
    fd_least_(Low0, Min, Low1), fd_most_(High0, Max, High1), fd_span_(Domains, Low1, Low, High1, High).

fd_mask_(Base, d(_, _, Intervals), Mask) :- fd_mask_(Intervals, Base, 0, Mask).
fd_mask_([], _, Mask, Mask).
fd_mask_([Low-High|Intervals], Base, Before, Mask) :-
    After is Before + (2 << (High - Base)) - (1 << (Low - Base)), fd_mask_(Intervals, Base, After, Mask).

% A variable may leave its value for another if that one is free, or if its owner can move on, and so on, until a
% free value or the one that was left is reached.
fd_match_all_(Variables, Base, Masks) :-
    functor(Owners, owners, 60), pairs_keys_values(Pairs, Masks, Variables), fd_match_(Pairs, Owners, 0, Taken),
    fd_owned_(Taken, Owners, Owned), fd_close_(Owned, Owned), fd_prune_(Owned, Owned, Taken, Base).

% Argument N of Owners is owner(Pair) for the Mask-Variable pair that has bit N - 1.
fd_match_([], _, Taken, Taken).
fd_match_([Pair|Pairs], Owners, Taken0, Taken) :-
    fd_augment_(Pair, Owners, Taken0, tried(0), Bit), !, Taken1 is Taken0 \/ 1 << Bit, fd_match_(Pairs, Owners, Taken1, Taken).

% Gives a pair a value, moving others if need be. Bit is the value that was free.
fd_augment_(Pair, Owners, Taken, Tried, Bit) :-
    Pair = Mask-_, Free is Mask /\ \ Taken,
    (   Free =\= 0
    ->  Bit is lsb(Free), Position is Bit + 1
    ;   fd_bit_(Mask, Wanted), arg(1, Tried, Before), Before >> Wanted /\ 1 =:= 0,
        After is Before \/ 1 << Wanted, nb_setarg(1, Tried, After),
        Position is Wanted + 1, arg(Position, Owners, owner(Other)), fd_augment_(Other, Owners, Taken, Tried, Bit)
    ),
    !, setarg(Position, Owners, owner(Pair)).

fd_bit_(Mask, Bit) :- Mask =\= 0, ( Bit is lsb(Mask) ; Rest is Mask /\ (Mask - 1), fd_bit_(Rest, Bit) ).

% For each value that is taken, owned(Bit, Reach, Mask, Variable): Reach will be all that moves from it can reach.
fd_owned_(Taken, Owners, Owned) :-
    (   Taken =:= 0 -> Owned = []
    ;   Bit is lsb(Taken), Position is Bit + 1, arg(Position, Owners, owner(Mask-Variable)),
        Owned = [owned(Bit, Mask, Mask, Variable)|Others], Rest is Taken /\ (Taken - 1), fd_owned_(Rest, Owners, Others)
    ).

% Warshall's closure.
fd_close_([], _).
fd_close_([owned(Bit, Reach, _, _)|Others], Owned) :- fd_reach_through_(Owned, Bit, Reach), fd_close_(Others, Owned).

fd_reach_through_([], _, _).
fd_reach_through_([Entry|Entries], Bit, Further) :-
    Entry = owned(_, Reach, _, _), ( Reach >> Bit /\ 1 =:= 1 -> More is Reach \/ Further, setarg(2, Entry, More) ; true ),
    fd_reach_through_(Entries, Bit, Further).

fd_prune_([], _, _, _).
fd_prune_([owned(Own, _, Mask, Variable)|Others], Owned, Taken, Base) :-
    Ends is \ Taken \/ 1 << Own, fd_prune_one_(Owned, Mask, Ends, Base, Variable), fd_prune_(Others, Owned, Taken, Base).

fd_prune_one_([], _, _, _, _).
fd_prune_one_([owned(Bit, Reach, _, _)|Owned], Mask, Ends, Base, Variable) :-
    ( Mask >> Bit /\ 1 =:= 1, Reach /\ Ends =:= 0 -> Value is Base + Bit, fd_remove_(Variable, Value) ; true ),
    fd_prune_one_(Owned, Mask, Ends, Base, Variable).
