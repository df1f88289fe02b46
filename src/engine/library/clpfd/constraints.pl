% The core of library(clpfd): stating constraints.
%
% A comparison becomes linear(Relation, Terms, Constant), which says that the sum of its Factor*Variable terms is in
% that relation to the constant. Each part that is not linear gets a new variable Z, and function(Name, X, Y, Z).

#=(Left, Right) :-
    (   fd_known_(Right, Value), ( var(Left) ; integer(Left) ) -> Left = Value
    ;   fd_known_(Left, Value), ( var(Right) ; integer(Right) ) -> Right = Value
    ;   fd_compare_(#=, Left, Right, 0)
    ).
#\=(Left, Right) :-
    (   fd_known_(Left, A), fd_known_(Right, B) -> A =\= B
    % A distance that is ruled out is two differences that are, and those can take values from the middle of a domain.
    ;   ( fd_distance_(Left, Right, Inner, Distance) ; fd_distance_(Right, Left, Inner, Distance) )
    ->  Opposite is -Distance, fd_compare_(#\=, Inner, Distance, 0), fd_compare_(#\=, Inner, Opposite, 0)
    ;   fd_compare_(#\=, Left, Right, 0)
    ).
#=<(Left, Right) :- ( fd_known_(Left, A), fd_known_(Right, B) -> A =< B ; fd_compare_(#=<, Left, Right, 0) ).
#<(Left, Right) :- ( fd_known_(Left, A), fd_known_(Right, B) -> A < B ; fd_compare_(#=<, Left, Right, -1) ).
#>=(Left, Right) :- Right #=< Left.
#>(Left, Right) :- Right #< Left.

in(Term, Written) :- [Term] ins Written.
ins(Terms, Written) :-
    fd_terms_(Terms), fd_written_(Written, Intervals), fd_each_within_(Terms, Intervals), fd_propagate_.

all_different(Terms) :- fd_terms_(Terms), fd_state_(different(Terms)), fd_propagate_.
all_distinct(Terms) :- fd_terms_(Terms), fd_state_(different(Terms)), fd_state_(distinct(Terms)), fd_propagate_.

sum(Terms, Relation, Total) :-
    fd_terms_(Terms), must_be(nonvar, Relation),
    (   memberchk(Relation, [#=, #\=, #<, #>, #=<, #>=])
    ->  fd_sum_(Terms, Sum), call(system:Relation, Sum, Total)
    ;   domain_error(scalar_product_relation, Relation)
    ).

fd_terms_(Terms) :- must_be(list, Terms), \+ ( member(Term, Terms), nonvar(Term), \+ must_be(integer, Term) ).

fd_each_within_([], _).
fd_each_within_([Term|Terms], Intervals) :-
    ( var(Term) -> fd_attributes_(Term, _) ; true ), fd_within_(Term, Intervals), fd_each_within_(Terms, Intervals).

fd_distance_(Expression, Other, Inner, Distance) :-
    nonvar(Expression), Expression = abs(Inner), fd_known_(Other, Distance), Distance >= 0.

% The value of the commonest expressions, where they have no variable.
fd_known_(Expression, Value) :-
    ( integer(Expression) -> Value = Expression ; nonvar(Expression), fd_known_parts_(Expression, Value) ).

fd_known_parts_(X + Y, Value) :- fd_known_(X, A), fd_known_(Y, B), Value is A + B.
fd_known_parts_(X - Y, Value) :- fd_known_(X, A), fd_known_(Y, B), Value is A - B.
fd_known_parts_(X * Y, Value) :- fd_known_(X, A), fd_known_(Y, B), Value is A * B.

% Left - Right is in Relation to Constant.
fd_compare_(Relation, Left, Right, Constant) :-
    fd_linear_(Left - Right, 1, Terms, [], Constant, Total), fd_state_(linear(Relation, Terms, Total)), fd_propagate_.

% Adds the terms of Factor * Expression to a list, and takes its constant part from a total.
fd_linear_(Expression, Factor, Terms, Tail, Total0, Total) :-
    (   var(Expression) -> Terms = [Factor*Expression|Tail], Total = Total0
    ;   integer(Expression) -> Terms = Tail, Total is Total0 - Factor * Expression
    ;   Expression = X + Y
    ->  fd_linear_(X, Factor, Terms, Middle, Total0, Total1), fd_linear_(Y, Factor, Middle, Tail, Total1, Total)
    ;   Expression = X - Y -> fd_linear_(X + -(Y), Factor, Terms, Tail, Total0, Total)
    ;   Expression = -X -> Opposite is -Factor, fd_linear_(X, Opposite, Terms, Tail, Total0, Total)
    ;   Expression = X * Y, ( fd_known_(X, Scale) -> Other = Y ; fd_known_(Y, Scale), Other = X )
    ->  Product is Factor * Scale, fd_linear_(Other, Product, Terms, Tail, Total0, Total)
    ;   fd_function_(Expression, Value), fd_linear_(Value, Factor, Terms, Tail, Total0, Total)
    ).

% A variable or integer that stands for an expression that is not linear.
fd_function_(Expression, Z) :-
    (   ( Expression = ?(Z) ; Expression = #(Z) ) -> fd_terms_([Z])
    ;   Expression = abs(Left) -> fd_operand_(Left, X), fd_state_(function(abs, X, 0, Z))
    ;   compound(Expression), Expression =.. [Name, Left, Right], memberchk(Name, [*, /, //, div, mod, rem, min, max, ^])
    ->  fd_operand_(Left, X), fd_operand_(Right, Y), fd_state_(function(Name, X, Y, Z))
    ;   domain_error(clpfd_expression, Expression)
    ).

fd_operand_(Expression, Operand) :-
    (   ( var(Expression) ; integer(Expression) )
    ->  Operand = Expression
    ;   fd_linear_(Expression - Operand, 1, Terms, [], 0, Total), fd_state_(linear(#=, Terms, Total))
    ).

% Posts a constraint in its simplest form, without propagating.
fd_state_(linear(Relation, All, Total)) :-
    fd_unknowns_(All, Total, Unknowns, Constant), sort(2, @=<, Unknowns, Sorted), fd_gathered_(Sorted, Terms),
    (   Relation == (#=), Constant =:= 0, Terms = [A*X, B*Y], A =:= -B -> fd_attributes_(X, _), X = Y
    ;   Terms = [_, _|_] -> fd_post_(linear(Relation, Terms, Constant))
    ;   fd_propagator_(linear(Relation, Terms, Constant), p(idle, none))
    ).
fd_state_(function(Name, X, Y, Z)) :-
    (   integer(X), integer(Y) -> fd_apply_(Name, X, Y, Value), Z = Value
    ;   Name == (*), X == Y -> fd_post_(function(^, X, 2, Z))
    ;   fd_post_(function(Name, X, Y, Z))
    ).
fd_state_(different(Terms)) :- is_set(Terms), fd_post_(different(Terms)).
fd_state_(distinct(Terms)) :- fd_post_(distinct(Terms)).

% Takes the terms whose variables are bound from a total.
fd_unknowns_([], Total, [], Total).
fd_unknowns_([Term|Terms], Total, Unknowns, Constant) :-
    Term = Factor*Variable,
    (   var(Variable) -> Unknowns = [Term|Rest], fd_unknowns_(Terms, Total, Rest, Constant)
    ;   integer(Variable) -> Less is Total - Factor * Variable, fd_unknowns_(Terms, Less, Unknowns, Constant)
    ;   type_error(integer, Variable)
    ).

% Adds up the neighbours that have one variable. One that cancels out must still be an integer.
fd_gathered_([], []).
fd_gathered_([Factor*Variable|Terms], Gathered) :-
    (   Terms = [Other*Next|Rest], Next == Variable -> Sum is Factor + Other, fd_gathered_([Sum*Variable|Rest], Gathered)
    ;   Factor =:= 0 -> fd_attributes_(Variable, _), fd_gathered_(Terms, Gathered)
    ;   Gathered = [Factor*Variable|Rest], fd_gathered_(Terms, Rest)
    ).

% Fails where the function has no integer value.
fd_apply_(abs, X, _, Z) :- Z is abs(X).
fd_apply_(*, X, Y, Z) :- Z is X * Y.
fd_apply_(/, X, Y, Z) :- Y =\= 0, X mod Y =:= 0, Z is X // Y.
fd_apply_(//, X, Y, Z) :- Y =\= 0, Z is X // Y.
fd_apply_(div, X, Y, Z) :- Y =\= 0, Z is X div Y.
fd_apply_(mod, X, Y, Z) :- Y =\= 0, Z is X mod Y.
fd_apply_(rem, X, Y, Z) :- Y =\= 0, Z is X rem Y.
fd_apply_(min, X, Y, Z) :- Z is min(X, Y).
fd_apply_(max, X, Y, Z) :- Z is max(X, Y).
fd_apply_(^, X, Y, Z) :- ( Y >= 0 -> Z is X ^ Y ; abs(X) =:= 1, Z is X ^ (-Y) ).
