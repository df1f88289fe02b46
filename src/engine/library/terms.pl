% Types, variants and errors.

string(Term) :- atomic(Term), \+ atom(Term), \+ number(Term), Term \== [].
rational(Term) :- integer(Term).
is_assoc(Term) :- nonvar(Term), ( Term == t -> true ; Term = t(_, _, _, _, _) ).
acyclic_term(Term) :- \+ cyclic_term(Term).

unify_with_occurs_check(Left, Right) :- Left = Right, \+ cyclic_term(Left).

=@=(Left, Right) :-
    \+ \+ ( copy_term_nat(Left, A), copy_term_nat(Right, B),
            term_variables(A, Variables), term_variables(B, Variables), A == B ).
\=@=(Left, Right) :- \+ Left =@= Right.
?=(Left, Right) :- \+ unifier_(Left, Right, [_|_]).

copy_term(Term, Copy, Goals) :- residual_goals_(Term, Waiting), copy_term_nat(Term-Waiting, Copy-Goals).

subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), General = Specific, term_variables(Before, After), Before == After ).

subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

duplicate_term(Term, Copy) :- copy_term(Term, Copy).

numbervars(Term) :- numbervars(Term, 0, _).
numbervars(Term, Start, End) :-
    must_be(integer, Start), term_variables(Term, Variables), number_each_(Variables, Start, End).

number_each_([], End, End).
number_each_(['$VAR'(Number)|Variables], Number, End) :- Next is Number + 1, number_each_(Variables, Next, End).

compound_name_arity(Term, Name, Arity) :- ( var(Term) -> true ; must_be(compound, Term) ), functor(Term, Name, Arity).
compound_name_arguments(Term, Name, Arguments) :-
    ( var(Term) -> true ; must_be(compound, Term) ), Term =.. [Name|Arguments].

sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg(_, Term, Argument), sub_term(Part, Argument).

succ_or_zero(Number, Before) :- ( Number == 0 -> Before = 0 ; succ(Before, Number) ).
abs(Number, Absolute) :- Absolute is abs(Number).
sqrt(Number, Root) :- Root is sqrt(Number).
divmod(Dividend, Divisor, Quotient, Remainder) :- Quotient is Dividend div Divisor, Remainder is Dividend mod Divisor.

instantiation_error(_) :- throw(error(instantiation_error, _)).
type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).
domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).
existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).
permission_error(Action, Kind, Culprit) :- throw(error(permission_error(Action, Kind, Culprit), _)).
