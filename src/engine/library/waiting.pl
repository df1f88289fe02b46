% Goals that wait for variables.
%
% A variable's attributes are '$attributed'(Variable, Goals, Domain, Propagators), of which the last two are for
% library(clpfd). Goals holds, newest first, frozen(Goal) and waiting(Done, Goal). The latter may wait on several
% variables: the first to be bound sets Done, and tries Goal again.

freeze(Variable, Goal) :- ( var(Variable) -> wait_on_(Variable, frozen(Goal)) ; call(Goal) ).

frozen(Term, Goal) :- residual_goals_(Term, Goals), conjunction_(Goals, Goal).

conjunction_([], true).
conjunction_([First|Rest], Goal) :- ( Rest == [] -> Goal = First ; Goal = (First, Others), conjunction_(Rest, Others) ).

% The terms cannot become equal before the first binding of their unifier is made, so that is the one to wait for.
dif(Left, Right) :-
    (   unifier_(Left, Right, Bindings)
    ->  Bindings = [Variable = Value|_], Waiting = waiting(_, dif(Left, Right)),
        wait_on_(Variable, Waiting), ( var(Value) -> wait_on_(Value, Waiting) ; true )
    ;   true
    ).

when(Condition, Goal) :-
    when_condition_(Condition),
    (   when_holds_(Condition)
    ->  call(Goal)
    ;   term_variables(Condition, Variables), wait_on_each_(Variables, waiting(_, when(Condition, Goal)))
    ).

when_condition_(Condition) :-
    (   var(Condition) -> instantiation_error(Condition)
    ;   ( Condition = (First, Second) ; Condition = (First ; Second) ) -> when_condition_(First), when_condition_(Second)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) ) -> true
    ;   domain_error(when_condition, Condition)
    ).

when_holds_((First, Second)) :- when_holds_(First), when_holds_(Second).
when_holds_((First ; Second)) :- ( when_holds_(First) ; when_holds_(Second) ).
when_holds_(nonvar(Term)) :- nonvar(Term).
when_holds_(ground(Term)) :- ground(Term).
when_holds_(?=(Left, Right)) :- ?=(Left, Right).

wait_on_each_([], _).
wait_on_each_([Variable|Variables], Waiting) :- wait_on_(Variable, Waiting), wait_on_each_(Variables, Waiting).

wait_on_(Variable, Waiting) :-
    add_attributes_(Variable), attributes_(Variable, Attributes),
    arg(2, Attributes, Goals), setarg(2, Attributes, [Waiting|Goals]).

% The machine calls this with the attributes of variables that have been bound, to a value or to one another.
wake_([]).
wake_(['$attributed'(Value, Goals, Domain, Propagators)|Others]) :-
    ( Domain == [] -> true ; fd_bound_(Value, Domain, Propagators) ),
    wake_goals_(Goals, Value), wake_(Others).

wake_goals_([], _).
wake_goals_([Waiting|Older], Value) :- wake_goals_(Older, Value), wake_goal_(Waiting, Value).

wake_goal_(frozen(Goal), Value) :- freeze(Value, Goal).
wake_goal_(waiting(Done, Goal), _) :- ( var(Done) -> Done = true, retry_(Goal) ; true ).

retry_(dif(Left, Right)) :- dif(Left, Right).
retry_(when(Condition, Goal)) :- when(Condition, Goal).

% The goals that would put back what waits on a term's variables.
residual_goals_(Term, Goals) :-
    attributed_variables_(Term, Variables), variable_goals_(Variables, All), list_to_set(All, Goals).

variable_goals_([], []).
variable_goals_([Variable|Variables], Goals) :-
    attributes_(Variable, '$attributed'(_, Waiting, Domain, Propagators)),
    ( Domain == [] -> Goals = Plain ; fd_goals_(Variable, Domain, Propagators, Goals, Plain) ),
    waiting_goals_(Waiting, Variable, Plain, Rest), variable_goals_(Variables, Rest).

waiting_goals_([], _, Goals, Goals).
waiting_goals_([Waiting|Older], Variable, Goals, Tail) :-
    waiting_goals_(Older, Variable, Goals, Newer),
    ( waiting_goal_(Waiting, Variable, Goal) -> Newer = [Goal|Tail] ; Newer = Tail ).

waiting_goal_(frozen(Goal), Variable, freeze(Variable, Goal)).
waiting_goal_(waiting(Done, Waiting), _, Goal) :-
    var(Done),
    (   Waiting = dif(Left, Right)
    ->  unifier_(Left, Right, Bindings), ( Bindings = [Variable = Value] -> Goal = dif(Variable, Value) ; Goal = Waiting )
    ;   Goal = Waiting
    ).

% The constraints that could still fail. The machine asks the next two questions at an answer.
open_constraints_(Open) :- constraint_store_(none, Store), ( Store == none -> Open = [] ; fd_open_(Store, Open) ).

% A query shows the constraints on its own variables. Any others would pass for solved.
hides_constraints_(Shown) :-
    open_constraints_(Open), Open \== [], attributed_variables_(Shown, Visible),
    term_variables(Visible-Open, All), \+ same_length(Visible, All).

% An answer for a search stands only if its open constraints have a solution.
is_satisfiable_ :- open_constraints_(Open), ( Open == [] -> true ; fd_satisfiable_(Open) ).
