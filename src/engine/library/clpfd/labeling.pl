% Giving variables values.

label(Variables) :- labeling([], Variables).

labeling(Options, Variables) :-
    must_be(list, Options), fd_terms_(Variables),
    (   member(Variable, Variables), fd_domain_(Variable, Domain), \+ fd_size_(Domain, _)
    ->  instantiation_error(Variable)
    ;   Plan = plan(Selection, Order, Branching), fd_options_(Options, Plan, Aims),
        fd_default_(Selection, leftmost), fd_default_(Order, up), fd_default_(Branching, step),
        fd_optimise_(Aims, Variables, Plan)
    ).

fd_default_(Choice, Default) :- ( var(Choice) -> Choice = Default ; true ).

% Aims are the expressions to make least, in order.
fd_options_([], _, []).
fd_options_([Option|Options], Plan, Aims) :-
    (   var(Option) -> instantiation_error(Option)
    ;   Option = min(Expression) -> Aims = [Expression|Rest]
    ;   Option = max(Expression) -> Aims = [-Expression|Rest]
    ;   nth1(Position, [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]], Kind), memberchk(Option, Kind)
    ->  ( arg(Position, Plan, Option) -> Aims = Rest ; domain_error(consistent_labeling_options, [Option|Options]) )
    ;   domain_error(labeling_option, Option)
    ),
    fd_options_(Options, Plan, Rest).

% All the solutions with the least value of the first aim, then those with the next, and so on.
fd_optimise_([], Variables, Plan) :- fd_label_(Variables, Plan).
fd_optimise_([Aim|Aims], Variables, Plan) :- Cost #= Aim, fd_by_cost_(Cost, Aims, Variables, Plan).

fd_by_cost_(Cost, Aims, Variables, Plan) :-
    Best = best(none),
    (   fd_label_(Variables, Plan, system:fd_improve_(Cost, Best)),
        must_be(integer, Cost), nb_setarg(1, Best, Cost), fail
    ;   arg(1, Best, Least), Least \== none,
        ( Cost = Least, fd_optimise_(Aims, Variables, Plan) ; Cost #> Least, fd_by_cost_(Cost, Aims, Variables, Plan) )
    ).

% Branch and bound: after every choice, the cost must beat the best so far.
fd_improve_(Cost, best(Least)) :- ( Least == none -> true ; Cost #< Least ).

fd_label_(Variables, Plan) :- fd_label_(Variables, Plan, true).
fd_label_(Terms, Plan, Bound) :-
    ( Bound == true -> true ; call(Bound) ),
    Plan = plan(Selection, Order, Branching),
    (   fd_select_(Selection, Terms, Variable, Open)
    ->  fd_domain_(Variable, Domain), fd_branch_(Branching, Order, Variable, Domain), fd_label_(Open, Plan, Bound)
    ;   true
    ).

% Fails where no variable is left. Open is the terms without some of those that are bound.
fd_select_(Selection, [Term|Terms], Variable, Open) :-
    (   nonvar(Term) -> fd_select_(Selection, Terms, Variable, Open)
    ;   Selection == leftmost -> Variable = Term, Open = [Term|Terms]
    ;   fd_split_(Terms, _, Others), Open = [Term|Others], fd_rank_(Selection, Term, Rank),
        fd_first_best_(Others, Selection, Term, Rank, Variable)
    ).

fd_first_best_([], _, Best, _, Best).
fd_first_best_([Variable|Variables], Selection, Best0, Rank0, Best) :-
    fd_rank_(Selection, Variable, Rank),
    (   Rank @< Rank0 -> fd_first_best_(Variables, Selection, Variable, Rank, Best)
    ;   fd_first_best_(Variables, Selection, Best0, Rank0, Best)
    ).

fd_rank_(ff, Variable, Size) :- fd_domain_(Variable, Domain), fd_size_(Domain, Size).
fd_rank_(ffc, Variable, Size-Fewer) :-
    fd_rank_(ff, Variable, Size), attributes_(Variable, '$attributed'(_, _, _, Propagators)),
    fd_living_(Propagators, Living), length(Living, Count), Fewer is -Count.
fd_rank_(min, Variable, Min) :- fd_domain_(Variable, d(Min, _, _)).
fd_rank_(max, Variable, Opposite) :- fd_domain_(Variable, d(_, Max, _)), Opposite is -Max.

fd_branch_(step, Order, Variable, d(Min, Max, _)) :-
    ( Order == up -> Value = Min ; Value = Max ), ( Variable = Value ; fd_remove_(Variable, Value), fd_propagate_ ).
fd_branch_(enum, Order, Variable, d(_, _, Intervals)) :- fd_value_(Order, Intervals, Value), Variable = Value.
fd_branch_(bisect, Order, Variable, d(Min, Max, _)) :-
    Middle is min((Min + Max) // 2, Max - 1),
    ( Order == up -> ( Variable #=< Middle ; Variable #> Middle ) ; ( Variable #> Middle ; Variable #=< Middle ) ).
