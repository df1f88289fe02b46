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
grammar_body_((A *-> B), S0, S, (GoalA *-> GoalB)) :-
    !, grammar_body_(A, S0, S1, GoalA), grammar_body_(B, S1, S, GoalB).
grammar_body_(\+ A, S0, S, (\+ Goal, S = S0)) :- !, grammar_body_(A, S0, _, Goal).
grammar_body_(Module:Body, S0, S, Module:Goal) :- !, grammar_body_(Body, S0, S, Goal).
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
    (   Term = Module:Inner
    ->  Goal = Module:Plain, nonterminal_(Inner, S0, S, Plain)
    ;   Term =.. Parts, append(Parts, [S0, S], All), Goal =.. All
    ).
