% Prints each t/1 goal with its first answers, or its error. It runs unchanged in SWI-Prolog.
main :- forall(t(Goal), run_case(Goal)).

run_case(Goal) :-
    show_case('?- ', Goal),
    term_variables(Goal, Variables),
    catch(forall(limit(12, Goal), show_case('   ', Variables)), Ball, show_ball(Ball)).

show_ball(Ball) :- ( Ball = error(Formal, _) -> show_case('   error ', Formal) ; show_case('   ball ', Ball) ).

show_case(Label, Term) :- \+ \+ ( numbervars(Term, 0, _), format('~w~q~n', [Label, Term]) ).
