% Goals that wait. No answer may hold a variable that is still waited for.
:- style_check(-singleton).
:- discontiguous t/1.
:- dynamic rule/1.
rule(1) :- writeln(first).
rule(2) :- writeln(second).
fact(a). fact(b). fact(c).
neck(a) :- !.
neck(b).
branch(X, Y, R) :- ( X = a -> R = then(Y) ; R = else, X = b ).
soft(X) :- ( X = a *-> true ; fail ).
differs(X) :- X \= a.
late(f(X), Y, Z) :- W is Y + 1, X = W, Z > 0, atom(a).
count(N, X) :- ( N =:= 0 -> X = 0 ; dif(X, N), length(_, 40), M is N - 1, count(M, X) ).
walk(To, To, _, [To]).
walk(From, To, Seen, [From|Path]) :- maplist(dif(Next), Seen), fact(Next), walk(Next, To, [Next|Seen], Path).

t((dif(A, B), member(A, [r, g]), member(B, [r, g]))).
t(dif(a, a)).
t(dif(f(_), g(_))).
t((dif(A, B), A = B)).
t((dif(A, B), A = C, B = D, C = D)).
t((dif(f(A, B), f(C, D)), A = C, member(B-D, [1-1, 1-2]), A = 0)).
t((dif(f(A, B), f(B, A)), member(A-B, [1-1, 1-2]))).
t((dif(X, a), fact(X))).
t((dif(X, a), neck(X))).
t((dif(X, 1), rule(X))).
t((dif(X, a), branch(X, 1, _))).
t((freeze(X, member(Y, [1, 2])), branch(X, Y, _))).
t((freeze(X, member(Y, [1, 2])), soft(X))).
t((dif(X, a), differs(X), X = b)).
t((freeze(X, Z is X * 2), late(f(X), 1, Z))).
t((dif(X, 2), between(1, 3, X))).
t((dif(X, a), memberchk(X, [a, b]))).
t((dif(X, a), \+ X = a, X = c)).
t((dif(L, []), length(L, N), !)).
t(count(20000, _)).
t(walk(a, c, [a], _)).
t((freeze(X, writeln(one)), freeze(X, writeln(two)), writeln(before), X = 1, writeln(after))).
t((freeze(X, writeln(x)), freeze(Y, writeln(y)), f(X, Y) = f(1, 2))).
t((freeze(X, writeln(woken)), X = Y, writeln(not_yet), Y = 1)).
t((freeze(X, writeln(woken)), X = 1, fail)).
t((freeze(X, throw(ball)), X = 1)).
t((freeze(X, (member(Y, [1, 2]), !)), member(X, [a, b]))).
t(freeze(1, member(_, [a, b]))).
t((frozen(_, G))).
t((dif(X, a), copy_term(X, Y), fact(Y), X = c)).
t((dif(X, a), copy_term_nat(X, Y), fact(Y), X = c)).
t((dif(X, a), copy_term(X, Y, Goals), X = c)).
t((findall(X, dif(X, a), [Y]), fact(Y))).
t((dif(X, a), assertz(kept(X)), kept(a), X = b)).
t((dif(X, a), maplist([Y]>>(Y \== X), [1]), X = b)).
t((when(ground(A + B), S is A + B), A = 1, writeln(half), B = 2)).
t((when((nonvar(A) ; nonvar(B)), writeln(either)), B = f(_), A = 1)).
t((when((nonvar(A), nonvar(B)), writeln(both)), B = 1, writeln(one), A = 1)).
t((when(?=(A, B), writeln(known)), A = B)).
t((when(?=(f(A, 1), f(2, B)), writeln(known)), writeln(before), B = 2, A = 1)).
t(when(_, true)).
t(when(odd(1), true)).
