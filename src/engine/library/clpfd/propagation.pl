% Narrowing domains, and running propagators until none can narrow any more.
%
% A propagator is p(State, Constraint), and is idle, queued or dead. The store that they share is
% store(Running, Quick, Slow, Budget, Posted): two queues, how many more times an infinite domain may wake its
% propagators, and all that have been posted. A domain that shrinks to one value binds its variable.

fd_store_(Store) :- constraint_store_(store(false, [], [], 0, []), Store).

fd_post_(Constraint) :-
    Propagator = p(idle, Constraint), term_variables(Constraint, Variables), fd_attach_(Variables, [Propagator]),
    fd_store_(Store), arg(5, Store, Posted), fd_from_living_(Posted, Living), setarg(5, Store, [Propagator|Living]),
    fd_queue_([Propagator], Store).

fd_from_living_(Posted, Living) :-
    ( Posted = [p(State, _)|Older], State == dead -> fd_from_living_(Older, Living) ; Living = Posted ).

fd_attach_([], _).
fd_attach_([Variable|Variables], New) :-
    fd_attributes_(Variable, Attributes), arg(4, Attributes, Old), append(New, Old, All), setarg(4, Attributes, All),
    fd_attach_(Variables, New).

fd_attributes_(Variable, Attributes) :-
    add_attributes_(Variable), attributes_(Variable, Attributes), arg(3, Attributes, Domain),
    ( Domain == [] -> setarg(3, Attributes, d(inf, sup, [inf-sup])) ; true ).

fd_kill_(Propagator) :- setarg(1, Propagator, dead).

fd_queue_([], _).
fd_queue_([Propagator|Propagators], Store) :-
    Propagator = p(State, Constraint),
    (   State == idle
    ->  setarg(1, Propagator, queued), ( Constraint = distinct(_) -> Queue = 3 ; Queue = 2 ),
        arg(Queue, Store, Queued), setarg(Queue, Store, [Propagator|Queued])
    ;   true
    ),
    fd_queue_(Propagators, Store).

% Empties the queues, unless a call further out is doing so.
fd_propagate_ :-
    fd_store_(Store), Store = store(Running, Quick, Slow, _, _),
    (   Running == true -> true
    ;   Quick == [], Slow == [] -> true
    ;   setarg(1, Store, true), setarg(4, Store, 1000), fd_rounds_(Store), setarg(1, Store, false)
    ).

fd_rounds_(Store) :-
    Store = store(_, Quick, Slow, _, _),
    (   Quick \== [] -> setarg(2, Store, []), fd_run_(Quick), fd_rounds_(Store)
    ;   Slow = [First|Rest] -> setarg(3, Store, Rest), fd_run_([First]), fd_rounds_(Store)
    ;   true
    ).

fd_run_([]).
fd_run_([Propagator|Propagators]) :-
    Propagator = p(State, Constraint),
    ( State == dead -> true ; setarg(1, Propagator, idle), fd_propagator_(Constraint, Propagator) ),
    fd_run_(Propagators).

% These three narrow a term, which may be an integer, and queue its propagators.
fd_within_(Term, Intervals) :-
    (   integer(Term) -> fd_contains_(Intervals, Term)
    ;   fd_domain_(Term, d(_, _, Old)), fd_intersection_(Old, Intervals, New),
        ( New == Old -> true ; fd_narrow_(Term, New) )
    ).

fd_between_(Term, Low, High) :-
    fd_domain_(Term, d(Min, Max, _)),
    ( ( fd_below_(Min, Low) ; fd_below_(High, Max) ) -> \+ fd_below_(High, Low), fd_within_(Term, [Low-High]) ; true ).

fd_remove_(Term, Value) :-
    (   integer(Term) -> Term =\= Value
    ;   fd_domain_(Term, d(_, _, Old)), ( fd_without_(Old, Value, New) -> fd_narrow_(Term, New) ; true )
    ).

fd_narrow_(Variable, Intervals) :-
    fd_from_intervals_(Intervals, Domain), Domain = d(Min, Max, _),
    (   Min == Max
    ->  Variable = Min
    ;   fd_attributes_(Variable, Attributes), setarg(3, Attributes, Domain), arg(4, Attributes, Propagators),
        fd_store_(Store), Store = store(Running, _, _, Budget, _),
        (   ( integer(Min), integer(Max) ; Running == false ) -> fd_queue_(Propagators, Store)
        % Otherwise X #> Y, Y #> X, X #> 0 would raise its bounds for ever.
        ;   Budget > 0, \+ fd_is_huge_(Min), \+ fd_is_huge_(Max)
        ->  Less is Budget - 1, setarg(4, Store, Less), fd_queue_(Propagators, Store)
        ;   true
        )
    ).

fd_is_huge_(Bound) :- integer(Bound), abs(Bound) >= 1 << 40.

% A variable with a domain has been bound, to a value or to another variable.
fd_bound_(Value, d(_, _, Intervals), Propagators) :-
    (   integer(Value) -> fd_contains_(Intervals, Value), fd_store_(Store), fd_queue_(Propagators, Store)
    ;   var(Value) -> fd_attributes_(Value, _), fd_within_(Value, Intervals), fd_post_again_(Propagators)
    ;   type_error(integer, Value)
    ),
    fd_propagate_.

% Two variables of a constraint may now be one, which posting takes into account.
fd_post_again_([]).
fd_post_again_([Propagator|Propagators]) :-
    Propagator = p(State, Constraint),
    ( State == dead -> true ; fd_kill_(Propagator), fd_state_(Constraint) ),
    fd_post_again_(Propagators).

% The goals that would put a variable's domain and its living constraints back.
fd_goals_(Variable, d(_, _, Intervals), Propagators, Goals, Tail) :-
    fd_living_(Propagators, Constraints), fd_constraint_goals_(Constraints, Others, Tail),
    (   Intervals == [inf-sup], Constraints \== []
    ->  Goals = Others
    ;   fd_as_written_(Intervals, Written), Goals = [Variable in Written|Others]
    ).

fd_living_([], []).
fd_living_([p(State, Constraint)|Propagators], Living) :-
    ( State == dead -> Living = Rest ; Living = [Constraint|Rest] ), fd_living_(Propagators, Rest).

fd_constraint_goals_([], Goals, Goals).
fd_constraint_goals_([Constraint|Constraints], [Goal|Goals], Tail) :-
    fd_goal_(Constraint, Goal), fd_constraint_goals_(Constraints, Goals, Tail).

fd_goal_(different(Terms), all_different(Terms)).
fd_goal_(distinct(Terms), all_distinct(Terms)).
fd_goal_(function(Name, X, Y, Z), Expression #= Z) :- ( Name == abs -> Expression = abs(X) ; Expression =.. [Name, X, Y] ).
fd_goal_(linear(Relation, All, Total), Goal) :-
    fd_unknowns_(All, Total, Terms, Constant), fd_sides_(Terms, Plus, Minus), Opposite is -Constant,
    (   Constant < 0, Minus \== [] -> append(Plus, [Opposite], Lefts), Rights = Minus
    ;   Constant =:= 0 -> Lefts = Plus, Rights = Minus
    ;   Lefts = Plus, append(Minus, [Constant], Rights)
    ),
    fd_sum_(Lefts, Left), fd_sum_(Rights, Right), Goal =.. [Relation, Left, Right].

fd_sides_([], [], []).
fd_sides_([Factor*Variable|Terms], Plus, Minus) :-
    Size is abs(Factor), ( Size =:= 1 -> Part = Variable ; Part = Size*Variable ),
    (   Factor > 0 -> Plus = [Part|Rest], fd_sides_(Terms, Rest, Minus)
    ;   Minus = [Part|Rest], fd_sides_(Terms, Plus, Rest)
    ).

fd_sum_([], 0).
fd_sum_([First|Parts], Sum) :- fd_sum_(Parts, First, Sum).
fd_sum_([], Sum, Sum).
fd_sum_([Part|Parts], Before, Sum) :- fd_sum_(Parts, Before + Part, Sum).

fd_open_(store(_, _, _, _, Posted), Open) :- fd_living_(Posted, Open).

% Labeling one variable may bound another, so the finite ones go first.
fd_satisfiable_(Constraints) :-
    term_variables(Constraints, Variables),
    (   member(Variable, Variables), fd_domain_(Variable, Domain), fd_size_(Domain, _)
    ->  label([Variable]), is_satisfiable_
    ;   existence_error(labeling, Constraints)
    ).
