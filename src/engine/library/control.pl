% Control. The compiler turns the goals in these bodies into instructions, so the clauses serve call/N.

true.
fail :- fail.
false :- fail.
'!'.
otherwise.
halt :- halt(0).

','(First, Second) :- call((First, Second)).
';'(First, Second) :- call((First ; Second)).
'|'(First, Second) :- call((First ; Second)).
'->'(If, Then) :- call((If -> Then)).
'*->'(If, Then) :- call((If *-> Then)).
\+(Goal) :- \+ Goal.
':'(Module, Goal) :- must_be(atom, Module), call(Goal).
'^'(_, Goal) :- call(Goal).

=(X, Y) :- X = Y.
\=(X, Y) :- X \= Y.
==(X, Y) :- X == Y.
\==(X, Y) :- X \== Y.
@<(X, Y) :- X @< Y.
@>(X, Y) :- X @> Y.
@=<(X, Y) :- X @=< Y.
@>=(X, Y) :- X @>= Y.
is(X, Y) :- X is Y.
<(X, Y) :- X < Y.
>(X, Y) :- X > Y.
=<(X, Y) :- X =< Y.
>=(X, Y) :- X >= Y.
=:=(X, Y) :- X =:= Y.
=\=(X, Y) :- X =\= Y.
var(X) :- var(X).
nonvar(X) :- nonvar(X).
atom(X) :- atom(X).
number(X) :- number(X).
integer(X) :- integer(X).
float(X) :- float(X).
atomic(X) :- atomic(X).
compound(X) :- compound(X).
callable(X) :- callable(X).

% Runs a body that was built at run time. A cut in it goes back to Level.
interpret_((First, Second), Level) :- !, interpret_(First, Level), interpret_(Second, Level).
interpret_((First ; Second), Level) :- !, interpret_either_(First, Second, Level).
interpret_('|'(First, Second), Level) :- !, interpret_either_(First, Second, Level).
interpret_((If -> Then), Level) :- !, ( call(If) -> interpret_(Then, Level) ).
interpret_((If *-> Then), Level) :- !, call(If), interpret_(Then, Level).
interpret_(!, Level) :- !, cut_(Level).
interpret_(Goal, _) :- call(Goal).

interpret_either_((If -> Then), Else, Level) :- !, ( call(If) -> interpret_(Then, Level) ; interpret_(Else, Level) ).
interpret_either_((If *-> Then), Else, Level) :- !, ( call(If) *-> interpret_(Then, Level) ; interpret_(Else, Level) ).
interpret_either_(First, Second, Level) :- ( interpret_(First, Level) ; interpret_(Second, Level) ).

repeat.
repeat :- repeat.

% An exception comes back out of start_catch_/2 a second time, with Outcome bound.
catch(Goal, Catcher, Recovery) :-
    start_catch_(Catcher, Outcome),
    (   var(Outcome)
    ->  call(Goal), leave_catch_(Outcome)
    ;   call(Recovery)
    ).
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup), must_be(callable, Cleanup), start_cleanup_(Cleanup, Level), call(Goal), leave_cleanup_(Level).
call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

apply(Goal, Arguments) :- Call =.. [call, Goal|Arguments], call(Call).

assertion(Goal) :- ( \+ \+ catch(Goal, _, fail) -> true ; throw(error(assertion_failed(user:Goal), _)) ).

% Lambdas. Parameters and other variables are copied before each call, except those in Free/Parameters.
>>(Parameters, Body) :- lambda_(Parameters, Body, []).
>>(Parameters, Body, A) :- lambda_(Parameters, Body, [A]).
>>(Parameters, Body, A, B) :- lambda_(Parameters, Body, [A, B]).
>>(Parameters, Body, A, B, C) :- lambda_(Parameters, Body, [A, B, C]).
>>(Parameters, Body, A, B, C, D) :- lambda_(Parameters, Body, [A, B, C, D]).
>>(Parameters, Body, A, B, C, D, E) :- lambda_(Parameters, Body, [A, B, C, D, E]).
>>(Parameters, Body, A, B, C, D, E, F) :- lambda_(Parameters, Body, [A, B, C, D, E, F]).

lambda_(Head, Body, Arguments) :-
    copy_term(Head-Body, Copy-Goal),
    (   nonvar(Head), Head = Free/_
    ->  Copy = Free/Parameters
    ;   Copy = Parameters
    ),
    must_be(list, Parameters),
    (   append(Parameters, Extra, Arguments)
    ->  ( Extra == [] -> call(Goal) ; apply(Goal, Extra) )
    ;   length(Parameters, Wanted), length(Arguments, Given), Wanted > Given,
        domain_error(lambda_parameters, Head>>Body)
    ).

% Grammar rules.
phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, List, Rest) :-
    must_be(nonvar, Body), list_or_open_(List), list_or_open_(Rest),
    grammar_body_(Body, Before, After, Goal), Before = List, After = Rest, call(Goal).

list_or_open_(List) :- ( \+ List = [], \+ List = [_|_] -> type_error(list, List) ; true ).

expand_term(Term, Clause) :- ( nonvar(Term), Term = (_ --> _) -> dcg_translate_rule(Term, Clause) ; Clause = Term ).

dcg_translate_rule((Left --> Body), (Head :- Goal)) :-
    (   nonvar(Left), Left = (Name, Pushback)
    ->  nonterminal_(Name, Before, After, Head),
        grammar_body_(Body, Before, Middle, Parse), terminals_(Pushback, After, Middle, Push),
        Goal = (Parse, Push)
    ;   nonterminal_(Left, Before, After, Head), grammar_body_(Body, Before, After, Goal)
    ).

grammar_body_(Body, S0, S, phrase(Body, S0, S)) :- var(Body), !.
grammar_body_((A, B), S0, S, (GoalA, GoalB)) :- !, grammar_body_(A, S0, S1, GoalA), grammar_body_(B, S1, S, GoalB).
grammar_body_((A ; B), S0, S, (GoalA ; GoalB)) :- !, grammar_body_(A, S0, S, GoalA), grammar_body_(B, S0, S, GoalB).
grammar_body_('|'(A, B), S0, S, Goal) :- !, grammar_body_((A ; B), S0, S, Goal).
grammar_body_((A -> B), S0, S, (GoalA -> GoalB)) :- !, grammar_body_(A, S0, S1, GoalA), grammar_body_(B, S1, S, GoalB).
grammar_body_((A *-> B), S0, S, (GoalA *-> GoalB)) :- !, grammar_body_(A, S0, S1, GoalA), grammar_body_(B, S1, S, GoalB).
grammar_body_(\+ A, S0, S, (\+ Goal, S = S0)) :- !, grammar_body_(A, S0, _, Goal).
grammar_body_({Goal}, S0, S, (Goal, S = S0)) :- !.
grammar_body_({}, S0, S, S = S0) :- !.
grammar_body_(!, S0, S, (!, S = S0)) :- !.
grammar_body_(Body, S0, S, Goal) :- ( Body = [] ; Body = [_|_] ; string(Body) ), !, terminals_(Body, S0, S, Goal).
grammar_body_(Body, S0, S, Goal) :- nonterminal_(Body, S0, S, Goal).

terminals_(Text, S0, S, S0 = Open) :-
    ( string(Text) -> string_codes(Text, List) ; must_be(list, Text), List = Text ),
    append(List, S, Open).

nonterminal_(Term, S0, S, Goal) :-
    must_be(callable, Term),
    (   Term = _:Inner
    ->  nonterminal_(Inner, S0, S, Goal)
    ;   Term =.. Parts, append(Parts, [S0, S], All), Goal =.. All
    ).
