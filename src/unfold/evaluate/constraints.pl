% Goals that may wait, restated for values that are known when they are reached. Any other use goes to the engine.

dif(Left, Right) :- ( Left \= Right -> true ; Left == Right -> fail ; '$wait' ).
freeze(Variable, Goal) :- ( nonvar(Variable) -> call(Goal) ; '$wait' ).

#=(Left, Right) :-
    (   '$integral'(Right) -> Value is Right, '$solve'(Left, Value)
    ;   '$integral'(Left) -> Value is Left, '$solve'(Right, Value)
    ;   '$wait'
    ).
#\=(Left, Right) :- ( '$integral'(Left), '$integral'(Right) -> Left =\= Right ; '$wait' ).
#<(Left, Right) :- ( '$integral'(Left), '$integral'(Right) -> Left < Right ; '$wait' ).
#>(Left, Right) :- ( '$integral'(Left), '$integral'(Right) -> Left > Right ; '$wait' ).
#=<(Left, Right) :- ( '$integral'(Left), '$integral'(Right) -> Left =< Right ; '$wait' ).
#>=(Left, Right) :- ( '$integral'(Left), '$integral'(Right) -> Left >= Right ; '$wait' ).

in(Term, Domain) :- ins([Term], Domain).
ins(Terms, Domain) :-
    (   '$integers'(Terms), nonvar(Domain), Domain = '..'(Low, High), integer(Low), integer(High)
    ->  '$all_between'(Terms, Low, High)
    ;   '$wait'
    ).
label(Terms) :- ( '$integers'(Terms) -> true ; '$wait' ).
all_different(Terms) :- ( '$integers'(Terms) -> '$all_differ'(Terms) ; '$wait' ).
all_distinct(Terms) :- all_different(Terms).

'$integers'(Terms) :- nonvar(Terms), ( Terms == [] -> true ; Terms = [Term|Rest], integer(Term), '$integers'(Rest) ).

'$all_between'([], _, _).
'$all_between'([Term|Terms], Low, High) :- Term >= Low, Term =< High, '$all_between'(Terms, Low, High).

'$all_differ'([]).
'$all_differ'([Term|Terms]) :- \+ memberchk(Term, Terms), '$all_differ'(Terms).

% An expression that means the same to is/2, but for a division by zero, which the engine gets as an error anyway.
'$integral'(Expression) :-
    (   integer(Expression) -> true
    ;   compound(Expression), Expression =.. [Name|Operands],
        (   Operands = [Only] -> memberchk(Name, [-, abs]), '$integral'(Only)
        ;   Operands = [Left, Right], memberchk(Name, [+, -, *, //, div, mod, rem, min, max]),
            '$integral'(Left), '$integral'(Right)
        )
    ).

% Undoes additions and subtractions, down to one unbound variable.
'$solve'(Expression, Value) :-
    (   var(Expression) -> Expression = Value
    ;   '$integral'(Expression) -> Expression =:= Value
    ;   Expression = Left + Right, '$integral'(Right) -> Rest is Value - Right, '$solve'(Left, Rest)
    ;   Expression = Left + Right, '$integral'(Left) -> Rest is Value - Left, '$solve'(Right, Rest)
    ;   Expression = Left - Right, '$integral'(Right) -> Rest is Value + Right, '$solve'(Left, Rest)
    ;   Expression = Left - Right, '$integral'(Left) -> Rest is Left - Value, '$solve'(Right, Rest)
    ;   '$wait'
    ).
