% All the answers to a goal, and streams of them.

findall(Template, Goal, List) :- findall(Template, Goal, List, []).
findall(Template, Goal, List, Tail) :- open_bag_, ( call(Goal), add_to_bag_(Template), fail ; close_bag_(List, Tail) ).

bagof(Template, Quantified, List) :-
    unquantified_(Quantified, Goal, Template, Bound),
    term_variables(Bound, Excluded), term_variables(Excluded-Goal, All), append(Excluded, Free, All),
    (   Free == []
    ->  findall(Template, Goal, Found), Found \== [], List = Found
    ;   findall(Free-Template, Goal, Pairs), share_variables_(Pairs, _), keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups), member(Free-List, Groups)
    ).

unquantified_(Quantified, Goal, Bound0, Bound) :-
    (   var(Quantified) -> instantiation_error(Quantified)
    ;   Quantified = Variables^Inner -> unquantified_(Inner, Goal, Variables-Bound0, Bound)
    ;   Quantified = Module:Inner -> Goal = Module:Plain, unquantified_(Inner, Plain, Bound0, Bound)
    ;   Goal = Quantified, Bound = Bound0
    ).

% Gives every key the same variables, so that keys that are variants become identical.
share_variables_([], _).
share_variables_([Key-_|Pairs], Shared) :-
    term_variables(Key, Variables), append(Variables, _, Shared), share_variables_(Pairs, Shared).

setof(Template, Goal, Set) :- bagof(Template, Goal, List), sort(List, Set).

aggregate_all(Specification, _, _) :- var(Specification), !, instantiation_error(Specification).
aggregate_all(count, Goal, Count) :- !, aggregate_all(sum(1), Goal, Count).
aggregate_all(sum(Expression), Goal, Sum) :- !,
    Total = total(0),
    (   call(Goal), arg(1, Total, Before), After is Before + Expression, nb_setarg(1, Total, After), fail
    ;   arg(1, Total, Sum)
    ).
aggregate_all(Specification, Goal, Result) :-
    findall(Specification, Goal, Rows), aggregate_(Specification, Rows, Result).
aggregate_all(Specification, Discriminator, Goal, Result) :-
    findall(Discriminator-Specification, Goal, Pairs), sort(Pairs, Distinct), pairs_values(Distinct, Rows),
    aggregate_(Specification, Rows, Result).

aggregate(Specification, Goal, Result) :- bagof(Specification, Goal, Rows), aggregate_(Specification, Rows, Result).
aggregate(Specification, Discriminator, Goal, Result) :-
    setof(Discriminator-Specification, Goal, Pairs), pairs_values(Pairs, Rows), aggregate_(Specification, Rows, Result).

% Rows holds a copy of the specification for each answer.
aggregate_(count, Rows, Count) :- !, length(Rows, Count).
aggregate_(sum(_), Rows, Sum) :- !, column_(Rows, 1, Values), sum_list(Values, Sum).
aggregate_(bag(_), Rows, Bag) :- !, column_(Rows, 1, Bag).
aggregate_(set(_), Rows, Set) :- !, column_(Rows, 1, Bag), sort(Bag, Set).
aggregate_(max(_), Rows, Max) :- !,
    column_(Rows, 1, Values), Values = [_|_],
    ( evaluable_(Values) -> max_list(Values, Most), Max is Most ; max_member(Max, Values) ).
aggregate_(min(_), Rows, Min) :- !,
    column_(Rows, 1, Values), Values = [_|_],
    ( evaluable_(Values) -> min_list(Values, Least), Min is Least ; min_member(Min, Values) ).
aggregate_(max(_, _), Rows, Max) :- !, Rows = [First|Rest], best_row_(Rest, >, First, Max).
aggregate_(min(_, _), Rows, Min) :- !, Rows = [First|Rest], best_row_(Rest, <, First, Min).
aggregate_(Specification, Rows, Result) :-
    must_be(compound, Specification), Specification =.. [Name|Parts],
    aggregate_parts_(Parts, 1, Rows, Results), Result =.. [Name|Results].

aggregate_parts_([], _, _, []).
aggregate_parts_([Part|Parts], Position, Rows, [Result|Results]) :-
    must_be(callable, Part), column_(Rows, Position, Column), aggregate_(Part, Column, Result),
    Next is Position + 1, aggregate_parts_(Parts, Next, Rows, Results).

column_([], _, []).
column_([Row|Rows], Position, [Value|Values]) :- arg(Position, Row, Value), column_(Rows, Position, Values).

evaluable_(Values) :-
    \+ ( member(Value, Values), \+ number(Value), \+ catch(_ is Value, error(type_error(_, _), _), fail) ).

best_row_([], _, Best, Best).
best_row_([Row|Rows], Better, Best0, Best) :-
    arg(1, Row, New), arg(1, Best0, Old),
    (   ( evaluable_([New, Old]) -> call(Better, New, Old) ; compare(Better, New, Old) )
    ->  best_row_(Rows, Better, Row, Best)
    ;   best_row_(Rows, Better, Best0, Best)
    ).

call_nth(Goal, Nth) :-
    ( var(Nth) -> Wanted = none ; must_be(nonneg, Nth), Nth > 0, Wanted = Nth ),
    Count = count(0), call(Goal), arg(1, Count, Before), After is Before + 1, nb_setarg(1, Count, After),
    ( After == Wanted -> ! ; Nth = After ).

limit(Count, Goal) :- Count > 0, call_nth(Goal, Nth), ( Nth >= Count -> ! ; true ).
offset(Count, Goal) :- call_nth(Goal, Nth), Nth > Count.

distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :- empty_nb_set(Seen), call(Goal), add_nb_set(Witness, Seen, true).

order_by(Orders, Goal) :-
    term_variables(Goal, Variables), findall(Orders-Variables, Goal, Rows),
    length(Orders, Count), order_rows_(Count, Orders, Rows, Sorted), member(Orders-Variables, Sorted).

% A stable sort on each key, from the last to the first.
order_rows_(0, _, Rows, Rows) :- !.
order_rows_(Position, Orders, Rows, Sorted) :-
    nth1(Position, Orders, Order),
    (   Order = asc(_)
    ->  Direction = (@=<)
    ;   Order = desc(_)
    ->  Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ),
    findall(Key-Row, ( member(Row, Rows), Row = Keys-_, nth1(Position, Keys, Key) ), Keyed),
    sort(1, Direction, Keyed, Ordered), pairs_values(Ordered, Rest),
    Before is Position - 1, order_rows_(Before, Orders, Rest, Sorted).

foreach(Generator, Goal) :-
    term_variables(Generator, Own), term_variables(Own-Goal, All), append(Own, Shared, All),
    findall(Shared-Goal, Generator, Goals), call_sharing_(Goals, Shared).

call_sharing_([], _).
call_sharing_([Shared-Goal|Goals], Shared) :- call(Goal), call_sharing_(Goals, Shared).

for(Value, Low, High) :- between(Low, High, Value).
