% The debugger and call_with_depth_limit/3, which share an interpreter that watches each goal.
%
% A watcher is ports(Depth), or limit(Depth, bounds(Limit, Deepest)). Depth is that of the next goal.

debug :- start_debugging_.
debug(_).
debug(_, _, _).
debugging(_) :- fail.
nodebug(_).

spy(Predicates) :- spy_each_(Predicates, true), start_debugging_.
nospy(Predicates) :- spy_each_(Predicates, false).
nospyall :- spy_(_, _, false).

spy_each_(Predicates, IsSpied) :-
    must_be(nonvar, Predicates),
    (   is_list(Predicates) -> \+ ( member(Predicate, Predicates), \+ spy_each_(Predicate, IsSpied) )
    ;   Predicates = _:Inner -> spy_each_(Inner, IsSpied)
    ;   atom(Predicates) -> spy_(Predicates, _, IsSpied)
    ;   indicated_(Predicates, Named, Arity), strip_module(Named, _, Name), must_be(atom, Name), spy_(Name, Arity, IsSpied)
    ).

leash(Ports) :-
    must_be(nonvar, Ports),
    (   is_list(Ports) -> \+ ( member(Port, Ports), \+ leash(Port) )
    ;   Ports = -Name -> leash_each_(Name, false)
    ;   Ports = +Name -> leash_each_(Name, true)
    ;   memberchk(Ports, [full, tight, half, loose, none]) -> leash_each_(all, false), leash_each_(Ports, true)
    ;   leash_each_(Ports, true)
    ).

leash_each_(Name, Waits) :-
    must_be(atom, Name), All = [call, exit, redo, fail, exception],
    Groups = [all-All, full-All, tight-[call, redo, fail, exception], half-[call, redo], loose-[call], none-[], unify-[]],
    ( memberchk(Name-Ports, Groups) -> true ; Ports = [Name] ), \+ ( member(Port, Ports), \+ leash_(Port, Waits) ).

% A query runs through the first of these, and the goals after trace/0 in a clause through the second.
debug_(Body, Module) :- watch_(ports(1), Module:Body).
debug_(Body, Module, Level) :- walk_(Body, Module, ports(1), Level).

call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit), Bounds = bounds(Limit, 1),
    (   level_(Before), watch_(limit(1, Bounds), Goal), level_(After), arg(2, Bounds, Deepest),
        ( Before == After -> ! ; ( true ; nb_setarg(2, Bounds, 1), fail ) ), Result = Deepest
    ;   arg(2, Bounds, Deepest), Deepest > Limit, Result = depth_limit_exceeded
    ).

% As call/N, under a watcher.
watch_(Watcher, Goal) :- level_(Level), walk_(Goal, user, Watcher, Level).
watch_(Watcher, Closure, A) :- watch_closure_(Watcher, Closure, [A]).
watch_(Watcher, Closure, A, B) :- watch_closure_(Watcher, Closure, [A, B]).
watch_(Watcher, Closure, A, B, C) :- watch_closure_(Watcher, Closure, [A, B, C]).
watch_(Watcher, Closure, A, B, C, D) :- watch_closure_(Watcher, Closure, [A, B, C, D]).
watch_(Watcher, Closure, A, B, C, D, E) :- watch_closure_(Watcher, Closure, [A, B, C, D, E]).

watch_closure_(Watcher, Closure, Extra) :-
    strip_module(Closure, Module, Plain), must_be(callable, Plain),
    Plain =.. Parts, append(Parts, Extra, All), Goal =.. All, watch_(Watcher, Module:Goal).

% A cut in the body goes back to Level.
walk_(Body, _, _, _) :- \+ callable(Body), !, call(Body).
walk_(true, _, _, _) :- !.
walk_(!, _, _, Level) :- !, cut_(Level).
walk_((First, Second), Module, Watcher, Level) :- !,
    walk_(First, Module, Watcher, Level), walk_(Second, Module, Watcher, Level).
walk_((First ; Second), Module, Watcher, Level) :- !, walk_either_(First, Second, Module, Watcher, Level).
walk_('|'(First, Second), Module, Watcher, Level) :- !, walk_either_(First, Second, Module, Watcher, Level).
walk_((If -> Then), Module, Watcher, Level) :- !, ( watch_(Watcher, Module:If) -> walk_(Then, Module, Watcher, Level) ).
walk_((If *-> Then), Module, Watcher, Level) :- !, watch_(Watcher, Module:If), walk_(Then, Module, Watcher, Level).
walk_(\+ Goal, Module, Watcher, _) :- !, \+ watch_(Watcher, Module:Goal).
walk_(Module:Body, _, Watcher, Level) :- !, must_be(atom, Module), walk_(Body, Module, Watcher, Level).
walk_(Goal, Module, Watcher, _) :-
    (   functor(Goal, call, Arity), Arity > 0
    ->  Goal =.. [call, Closure|Extra], watch_closure_(Watcher, Module:Closure, Extra)
    ;   watched_(Watcher, Module, Goal)
    ).

walk_either_(First, Second, Module, Watcher, Level) :-
    (   nonvar(First), First = (If -> Then)
    ->  ( watch_(Watcher, Module:If) -> walk_(Then, Module, Watcher, Level) ; walk_(Second, Module, Watcher, Level) )
    ;   nonvar(First), First = (If *-> Then)
    ->  ( watch_(Watcher, Module:If) *-> walk_(Then, Module, Watcher, Level) ; walk_(Second, Module, Watcher, Level) )
    ;   ( walk_(First, Module, Watcher, Level) ; walk_(Second, Module, Watcher, Level) )
    ).

watched_(ports(Depth), Module, Goal) :-
    (   is_watching_, \+ memberchk(Goal, [trace, notrace, debug, nodebug])
    ->  port_(call, Depth, Goal, none), pass_ports_(Depth, Module, Goal)
    ;   call(Module:Goal)
    ).
watched_(limit(Depth, Bounds), Module, Goal) :-
    % SWI-Prolog makes no frame for these, so they take no depth.
    (   functor(Goal, Name, Arity), memberchk(Name/Arity, [(=)/2, (==)/2, (\==)/2, var/1, nonvar/1, fail/0, false/0])
    ->  call(Goal)
    ;   descend_(limit(Depth, Bounds), Inner), run_watched_(Module, Goal, Inner, true)
    ).

% A goal that leaves no choice point is not shown again.
pass_ports_(Depth, Module, Goal) :-
    level_(Before), Deeper is Depth + 1,
    catch(system:run_watched_(Module, Goal, ports(Deeper), port_(redo, Depth, Goal, Before)), Ball, true),
    ( var(Ball) -> true ; !, port_(exception, Depth, Goal, none), throw(Ball) ),
    level_(After), ( Before == After -> ! ; true ), port_(exit, Depth, Goal, none).
pass_ports_(Depth, _, Goal) :- port_(fail, Depth, Goal, none), fail.

descend_(limit(Depth, Bounds), limit(Deeper, Bounds)) :-
    Bounds = bounds(Limit, Deepest), ( Depth > Deepest -> nb_setarg(2, Bounds, Depth) ; true ),
    Depth =< Limit, Deeper is Depth + 1.

% Redo is the library's goal to call when backtracking comes to this goal's own alternatives.
run_watched_(Module, Goal, Watcher, Redo) :-
    level_(Level),
    (   clauses_home_(Module:Goal, Home, Passed)
    ->  clause(Module:Passed, Body), on_redo_(Level, Redo), walk_(Body, Home, Watcher, Level)
    ;   Goal =.. [>>, Head, Body|Arguments]
    ->  lambda_body_(Head, Body, Arguments, Copy, Extra), watch_closure_(Watcher, Module:Copy, Extra)
    ;   ( Goal = phrase(Grammar, List), Rest = [] ; Goal = phrase(Grammar, List, Rest) ), nonvar(Grammar)
    ->  grammar_body_(Grammar, Before, After, Body), Before = List, After = Rest, watch_(Watcher, Module:Body)
    ;   Watcher = limit(_, _), ( Goal = member(_, _) ; Goal = append(_, _, _) ; Goal = select(_, _, _) )
    ->  walk_list_(Goal, Watcher)
    ;   functor(Goal, Name, Arity), functor(Markers, Name, Arity), meta_(Markers)
    ->  Goal =.. [_|Arguments], Markers =.. [_|Kinds], watch_arguments_(Kinds, Arguments, Module, Watcher, Wrapped),
        Watched =.. [Name|Wrapped], call(Module:Watched)
    ;   call(Module:Goal), on_redo_(Level, Redo)
    ).

on_redo_(Before, Redo) :- level_(After), ( ( Redo == true ; Before == After ) -> true ; ( true ; call(system:Redo), fail ) ).

watch_arguments_([], [], _, _, []).
watch_arguments_([Kind|Kinds], [Argument|Arguments], Module, Watcher, [Wrapped|Others]) :-
    watch_argument_(Kind, Argument, Module, Watcher, Wrapped), watch_arguments_(Kinds, Arguments, Module, Watcher, Others).

watch_argument_(Kind, Argument, Module, Watcher, Wrapped) :-
    (   Kind == (^), nonvar(Argument), Argument = Variables^Inner
    ->  Wrapped = Variables^Rest, watch_argument_(^, Inner, Module, Watcher, Rest)
    ;   Kind == (^), nonvar(Argument), Argument = Named:Inner -> watch_argument_(^, Inner, Named, Watcher, Wrapped)
    ;   ( integer(Kind) ; Kind == (^) ) -> Wrapped = system:watch_(Watcher, Module:Argument)
    ;   Wrapped = Argument
    ).

% The predicates on lists that can go on for ever, with a level for each item. Any other of the library takes one.
walk_list_(member(Item, List), Watcher) :- walk_list_(select(Item, List, _), Watcher).
walk_list_(select(Item, [First|Items], Rest), Watcher) :-
    descend_(Watcher, Inner),
    (   Items == [] -> Item = First, Rest = []
    ;   ( Item = First, Rest = Items ; Rest = [First|Others], walk_list_(select(Item, Items, Others), Inner) )
    ).
walk_list_(append([], List, List), _).
walk_list_(append([Item|Front], Back, [Item|List]), Watcher) :-
    descend_(Watcher, Inner), walk_list_(append(Front, Back, List), Inner).
