% Domains: d(Min, Max, Intervals), where the intervals are Low-High pairs in order, with gaps between them.
% A lower bound is an integer or inf, and an upper bound an integer or sup. No domain is empty: making one fails.

fd_domain_(Term, Domain) :-
    (   var(Term)
    ->  (   attributes_(Term, '$attributed'(_, _, Found, _)), Found \== []
        ->  Domain = Found
        ;   Domain = d(inf, sup, [inf-sup])
        )
    ;   integer(Term) -> Domain = d(Term, Term, [Term-Term])
    ;   type_error(integer, Term)
    ).

fd_from_intervals_(Intervals, d(Min, Max, Intervals)) :- Intervals = [Min-_|_], last(Intervals, _-Max).

% The intervals of a domain as it is written, which may be none.
fd_written_(Written, Intervals) :-
    (   var(Written) -> instantiation_error(Written)
    ;   integer(Written) -> Intervals = [Written-Written]
    ;   Written = Left \/ Right
    ->  fd_written_(Left, Some), fd_written_(Right, Others), append(Some, Others, All), fd_union_(All, Intervals)
    ;   Written = Low..High, must_be(nonvar, Low), must_be(nonvar, High),
        ( integer(Low) ; Low == inf ), ( integer(High) ; High == sup )
    ->  ( fd_below_(High, Low) -> Intervals = [] ; Intervals = [Low-High] )
    ;   domain_error(clpfd_domain, Written)
    ).

fd_as_written_([First|Intervals], Written) :- fd_interval_written_(First, Start), fd_as_written_(Intervals, Start, Written).
fd_as_written_([], Written, Written).
fd_as_written_([Interval|Intervals], Before, Written) :-
    fd_interval_written_(Interval, Next), fd_as_written_(Intervals, Before \/ Next, Written).

fd_interval_written_(Low-High, Written) :- ( Low == High -> Written = Low ; Written = Low..High ).

% Whether one bound is less than another.
fd_below_(Left, Right) :-
    ( integer(Left), integer(Right) -> Left < Right ; Left == inf -> Right \== inf ; Right == sup, Left \== sup ).

fd_least_(Left, Right, Least) :- ( fd_below_(Right, Left) -> Least = Right ; Least = Left ).
fd_most_(Left, Right, Most) :- ( fd_below_(Left, Right) -> Most = Right ; Most = Left ).

fd_opposite_(Bound, Opposite) :- ( Bound == inf -> Opposite = sup ; Bound == sup -> Opposite = inf ; Opposite is -Bound ).

fd_shifted_(Bound, Shift, Shifted) :- ( integer(Bound) -> Shifted is Bound + Shift ; Shifted = Bound ).

% Joins intervals that are in any order, and may overlap.
fd_union_(Intervals, Union) :-
    msort(Intervals, Sorted),
    % In the standard order inf comes after the integers.
    (   append(Finite, [inf-High|Infinite], Sorted)
    ->  append(Infinite, Finite, Rest), fd_joined_(Rest, inf, High, Union)
    ;   Sorted = [Low-High|Rest] -> fd_joined_(Rest, Low, High, Union)
    ;   Union = []
    ).

fd_joined_([], Low, High, [Low-High]).
fd_joined_([From-To|Intervals], Low, High, Union) :-
    (   integer(High), integer(From), From - 1 > High
    ->  Union = [Low-High|Rest], fd_joined_(Intervals, From, To, Rest)
    ;   fd_most_(High, To, Most), fd_joined_(Intervals, Low, Most, Union)
    ).

fd_intersection_([], _, []).
fd_intersection_([Low-High|Mine], Others, Common) :-
    (   Others = [From-To|Theirs]
    ->  fd_most_(Low, From, Start), fd_least_(High, To, End),
        ( fd_below_(End, Start) -> Common = Rest ; Common = [Start-End|Rest] ),
        ( End == High -> fd_intersection_(Mine, Others, Rest) ; fd_intersection_([Low-High|Mine], Theirs, Rest) )
    ;   Common = []
    ).

fd_contains_([Low-High|Intervals], Value) :-
    ( integer(High), High < Value -> fd_contains_(Intervals, Value) ; integer(Low) -> Low =< Value ; true ).

% Fails where the value is not there.
fd_without_([Low-High|Intervals], Value, Rest) :-
    (   integer(High), High < Value -> Rest = [Low-High|Others], fd_without_(Intervals, Value, Others)
    ;   integer(Low), Low > Value -> fail
    ;   ( Low == Value -> Rest = Upper ; Before is Value - 1, Rest = [Low-Before|Upper] ),
        ( High == Value -> Upper = Intervals ; After is Value + 1, Upper = [After-High|Intervals] )
    ).

% The intervals of Sign * X + Shift, where Sign is 1 or -1.
fd_image_(Intervals, Sign, Shift, Image) :-
    ( Sign > 0 -> Turned = Intervals ; fd_mirrored_(Intervals, [], Turned) ), fd_moved_(Turned, Shift, Image).

fd_mirrored_([], Mirrored, Mirrored).
fd_mirrored_([Low-High|Intervals], Before, Mirrored) :-
    fd_opposite_(High, From), fd_opposite_(Low, To), fd_mirrored_(Intervals, [From-To|Before], Mirrored).

fd_moved_([], _, []).
fd_moved_([Low-High|Intervals], Shift, [From-To|Moved]) :-
    fd_shifted_(Low, Shift, From), fd_shifted_(High, Shift, To), fd_moved_(Intervals, Shift, Moved).

% Fails for a domain that is not finite.
fd_size_(d(Min, Max, Intervals), Size) :- integer(Min), integer(Max), fd_size_(Intervals, 0, Size).
fd_size_([], Size, Size).
fd_size_([Low-High|Intervals], Before, Size) :- After is Before + High - Low + 1, fd_size_(Intervals, After, Size).

fd_value_(up, Intervals, Value) :- member(Low-High, Intervals), between(Low, High, Value).
fd_value_(down, Intervals, Value) :-
    fd_mirrored_(Intervals, [], Mirrored), fd_value_(up, Mirrored, Opposite), Value is -Opposite.

fd_values_intervals_(Values, Intervals) :- pairs_keys_values(Points, Values, Values), !, fd_union_(Points, Intervals).
