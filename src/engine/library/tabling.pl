% Declaring tables, and joining the answers of those that have modes.

table(Predicates) :- table_each_(Predicates, user).

table_each_(Predicates, _) :- var(Predicates), !, instantiation_error(Predicates).
table_each_([], _) :- !.
table_each_([First|Rest], Module) :- !, table_each_(First, Module), table_each_(Rest, Module).
table_each_((First, Rest), Module) :- !, table_each_(First, Module), table_each_(Rest, Module).
table_each_(Predicates as Options, Module) :- !, table_options_(Options), table_each_(Predicates, Module).
table_each_(Module:Predicates, _) :- !, table_each_(Predicates, Module).
table_each_(Predicate, Module) :-
    (   ( Predicate = _/_ ; Predicate = _//_ )
    ->  indicated_(Predicate, Name, Arity), table_(Module:Name, Arity, [], [])
    ;   must_be(callable, Predicate), Predicate =.. [Name|Arguments], length(Arguments, Arity),
        table_modes_(Arguments, Module, 0, Positions, Modes), table_(Module:Name, Arity, Positions, Modes)
    ).

% These change how tables are shared, and not what is in them.
table_options_(Options) :-
    must_be(nonvar, Options),
    (   Options = (First, Rest) -> table_options_(First), table_options_(Rest)
    ;   memberchk(Options, [variant, subsumptive, shared, private]) -> true
    ;   domain_error(supported_table_option, Options)
    ).

table_modes_([], _, _, [], []).
table_modes_([Written|Arguments], Module, Position, Positions, Modes) :-
    Next is Position + 1,
    (   ( var(Written) ; Written == index ; Written == (+) )
    ->  table_modes_(Arguments, Module, Next, Positions, Modes)
    ;   table_mode_(Written, Module, Mode)
    ->  Positions = [Position|Later], Modes = [Mode|Others], table_modes_(Arguments, Module, Next, Later, Others)
    ;   domain_error(tabled_mode, Written)
    ).

table_mode_(-, _, first).
table_mode_(lattice(Predicate), Module, lattice(Module:Name)) :- mode_closure_(Predicate, Name).
table_mode_(po(Predicate), Module, po(Module:Name)) :- mode_closure_(Predicate, Name).
table_mode_(Mode, _, Mode) :- memberchk(Mode, [min, max, first, last, sum]).

mode_closure_(Predicate, Closure) :-
    must_be(callable, Predicate),
    (   Predicate = Module:Inner -> Closure = Module:Name, mode_closure_(Inner, Name)
    ;   Predicate = Name/_ -> Closure = Name
    ;   functor(Predicate, Closure, _)
    ).

% Old and New are skeletons. Like every answer of a clause that fills a table, it ends by failing.
aggregate_answer_(Modes, Old, New, Answer) :-
    arg(2, Old, Before), arg(2, New, Found), joined_(Modes, Before, Found, After), !,
    After \== Before, ( ground(After) -> true ; After \=@= Before ), improve_answer_(Answer, New, After), fail.

joined_([], [], [], []).
joined_([Mode|Modes], [Old|Olds], [New|News], [Value|Values]) :-
    join_(Mode, Old, New, Value), joined_(Modes, Olds, News, Values).

join_(min, Old, New, Value) :- ( Old @< New -> Value = Old ; Value = New ).
join_(max, Old, New, Value) :- ( Old @> New -> Value = Old ; Value = New ).
join_(first, Old, _, Old).
join_(last, _, New, New).
join_(sum, Old, New, Value) :- Value is Old + New.
join_(lattice(Join), Old, New, Value) :- call(Join, Old, New, Value).
join_(po(Precedes), Old, New, Value) :- ( call(Precedes, Old, New) -> Value = Old ; Value = New ).
