% Control. The compiler turns the goals in these bodies into instructions, so the clauses serve call/N.

true.
fail :- fail.
false :- fail.
'!'.
otherwise.
halt :- halt(0).
abort :- throw('$aborted').

% A script's entry, for a program that takes its arguments in main/1.
main :- ( current_predicate(main/1) -> call(main, []) ; existence_error(procedure, main/0) ).

','(First, Second) :- call((First, Second)).
';'(First, Second) :- call((First ; Second)).
'|'(First, Second) :- call((First ; Second)).
'->'(If, Then) :- call((If -> Then)).
'*->'(If, Then) :- call((If *-> Then)).
\+(Goal) :- \+ Goal.
':'(Module, Goal) :- must_be(atom, Module), call(Module:Goal).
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

% A goal of its own, before which the goals that a head has woken can run with no choice point in between.
interpret_woken_(Body, Level) :- interpret_(Body, Level).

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

assertion(Goal) :- ( \+ \+ catch(Goal, _, fail) -> true ; throw(error(assertion_failed(user:Goal), _)) ).
