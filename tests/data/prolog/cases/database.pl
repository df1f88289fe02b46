% Clauses, flags and operators.
:- style_check(-singleton).
:- discontiguous t/1.
:- dynamic p/1, q/2.
:- dynamic([empty/0, (rule)/1]).
:- multifile shared/1.
:- initialization(assertz(started)).
:- initialization(assertz(begun), now).
:- use_module(library(lists)).
:- use_module(library(lists), [append/3]).
:- ensure_loaded(library(apply)).
:- meta_predicate all(?).
p(1). p(2). p(3).
rule(X) :- p(X), X > 1, !.
fixed(1).
fixed(Value) :- p(Value), \+ Value = 2.
all(L) :- findall(X, p(X), L).
t((started, begun)).
t((empty ; shared(_))).
t((p(X), Y is X + 10, assertz(p(Y)))).
t((all(L))).
t((retract(p(X)), X > 10)).
t((asserta(p(a)), assert(p(b)), asserta(p(c)), all(L))).
t((p(X), retractall(p(_)))).
t((all(L))).
t((assertz(p(1)), assertz(p(2)), retract(p(X)), ignore(retract(p(2))))).
t((assertz(p(1)), assertz(p(2)), assertz(p(3)), rule(X))).
t((assertz((q(X, Y) :- p(X), !, Y = cut)), assertz(q(last, _)), q(A, B))).
t((clause(q(A, B), Body))).
t((clause(rule(X), Body))).
t((clause(fixed(X), Body))).
t((assertz((v(G) :- G)), clause(v(X), B))).
t((retract(q(X, Y)))).
t((retract((q(X, Y) :- B)))).
t((retractall(fresh(_)), \+ fresh(_))).
t((assertz(big(f(X, X, 1.5, "s", 9223372036854775807, [_]))), big(T))).
t((forall(between(1, 50, N), ( M is N mod 7, assertz(cell(p(N, M), M)) )), assertz(cell(_, any)), asserta(cell(p(_, 3), first)), cell(p(10, 3), V))).
t((cell(P, 6))).
t((retract(cell(p(N, 0), _)), cell(p(N, _), V))).
t((assertz(_))).
t((assertz((foo :- 1)))).
t((assertz((1 :- true)))).
t((assertz(atom(_)))).
t((assertz(fixed(2)))).
t((asserta((a, b)))).
t((retract(fixed(1)))).
t((retract(_))).
t((retract(nothing(1)))).
t((retractall(fixed(_)))).
t((clause(_, _))).
t((clause(atom(_), _))).
t((clause(nothing, _))).
t((assertz(gone(1)), abolish(gone/1), gone(_))).
t((assertz(went(1)), abolish(went, 1), went(_))).
t((abolish(a))).
t((abolish(atom/1))).
t((dynamic(late/1), \+ late(_), discontiguous(late/1), multifile(late/1))).
t((dynamic(foo))).
t((current_predicate(fixed/N), current_predicate(p/1), \+ current_predicate(nothing/_), current_predicate(fixed, H))).
t((current_predicate(empty/0))).
t((predicate_property(p(_), dynamic), \+ predicate_property(fixed(_), dynamic), predicate_property(fixed(_), number_of_clauses(N)), predicate_property(atom(_), built_in), \+ predicate_property(nothing, defined))).
t((listing(p/1), listing(empty), listing(fixed))).
t((assertz((shown(X, _, 'A b', "s") :- p(X), ( X > 1 -> true ; fail ))), listing(shown), listing(rule/1))).
t((nb_setval(k, f(X)), nb_getval(k, V), ( nb_setval(k, 2), fail ; b_getval(k, W) ), nb_current(k, Y))).
t((b_setval(v, 1), ( b_setval(v, 2), b_getval(v, A), writeln(A), fail ; b_getval(v, B) ))).
t((b_setval(w, f(X)), b_getval(w, f(Y)), X == Y)).
t((nb_getval(unset, _))).
t((flag(count, A, A + 1), flag(count, B, B * 5), flag(count, C, C))).
t((op(700, xfx, ===>), op(200, xf, [aa, bb]), current_op(P, T, ===>), term_to_atom(X, 'a ===> b'), op(0, xfx, ===>))).
t((current_op(P, T, mod))).
t((op(1300, xfx, a))).
t((op(200, abc, a))).
t((op(200, xfx, ','))).
t((op(_, xfx, a))).
t((current_prolog_flag(double_quotes, F), set_prolog_flag(double_quotes, codes), term_to_atom(X, '"a"'), set_prolog_flag(double_quotes, F))).
t((consult(no_such_file))).
t(([no_such_file])).
t((use_module(library(no_such_library)))).
t((make)).
t((recordz(k, 1), recorda(k, 0), recordz(k, f(_)), recordz(j, 2), recorded(k, X))).
t((forall(recorded(k, 1, R), erase(R)), forall(( recorda(j, a, _), recordz(j, z, _) ), true), ( recorded(k, X) ; recorded(j, X) ))).
t((set_flag(level, 3), get_flag(level, X))).
:- if(fail).
branch(1).
:- if(true).
branch(2).
:- else.
branch(3).
:- endif.
:- elif(current_predicate(fixed/1)).
branch(4).
:- else.
branch(5).
:- endif.
t((branch(X))).
:- thread_local own_copy/1.
:- dynamic tracked/1 as incremental.
:- public own_copy/1.
:- use_module(library(lists), [append/3 as conc]).
t((\+ own_copy(_), \+ tracked(_), conc(A, B, [x]))).
t((assertz(tracked(1)), listing([tracked]), fail)).
t((unknown(Old, trace), \+ debugging(topic), redefine_system_predicate(absent(_)))).
