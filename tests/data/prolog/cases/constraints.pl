% The core of library(clpfd). No answer may hold a variable that is still constrained.
:- style_check(-singleton).
:- use_module(library(clpfd)).
:- discontiguous t/1.

queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs).
safe([]).
safe([Q|Qs]) :- clear(Qs, Q, 1), safe(Qs).
clear([], _, _).
clear([R|Rs], Q, D) :- Q #\= R, abs(Q - R) #\= D, E #= D + 1, clear(Rs, Q, E).
factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).
domain(Goal, X, Domain) :- findall(D, (Goal, copy_term(X, _, [G]), ( G = _:(_ in D) -> true ; G = (_ in D) )), [Domain]).
options(Options, All) :- findall(X-Y, (X in 1..3, Y in 0..1 \/ 4, X #\= Y, labeling(Options, [X, Y])), All).

t(10 #= X * 2 + 4).
t((X #> 3, X #< 5)).
t((X #>= 3, X #=< 4, X #\= 3)).
t((X #= Y + 2, Y = 1)).
t((X #= Y, Y = 1)).
t(3 #= 2 * _).
t((X #\= Y, X = Y)).
t((X #< Y, Y #< X, X in 0..9)).
t((X in 1..3, X = 4)).
t((X in 1..3, X = a)).
t((X in 1..3, Y in 3..5, X = Y)).
t(_ in 3..1).
t(2 in 1 \/ 3..sup).
t(_ in a..b).
t(_ in _).
t(a in 1..2).
t([_, a] ins 1..2).
t(_ #= a).
t(_ #= 1.5).
t(_ #= 1 // 0).
t(_ #= -7 // 2 + 10 * (-7 div 2) + 100 * (-7 mod 3) + 1000 * (-7 rem 3) + min(1, 2) * max(1, 2) ^ 3).
t((X * X #= 144, X #> 0)).
t((abs(X) #= 3, label([X]))).
t((2 ^ X #= 1024)).
t((X * Y #= 12, X #> 1, X #< Y, label([X, Y]))).
t((X in 0..200, X mod 7 #= 3, X // 50 #= 1, label([X]))).
t(findall(X-D, (X in inf..0 \/ 5..7 \/ 8..9, X #\= 6, X #> -2, label([X]), D = 0), _)).
t(\+ \+ (X in 1..9, X #\= 5, X #> 3, domain(true, X, D), print(D), nl)).
t(label([_])).
t(label([a])).
t(label(_)).
t(labeling([nosuch], [])).
t(options([], _)).
t(options([down], _)).
t(options([ff, enum], _)).
t(options([min, bisect], _)).
t(options([max, down, bisect], _)).
t(([X, Y] ins 0..2, X + Y #=< 3, labeling([max(2 * X + Y), min(X)], [X, Y]))).
t((sum([X, Y, Z], #=, 4), [X, Y, Z] ins 1..2, label([X, Y, Z]))).
t((sum([X, 1], #<, 3), X #> 0)).
t(sum([], foo, 0)).
t(([X, Y, Z] ins 1..3, all_different([X, Y, Z]), X = 1, Y #> Z, label([Y]))).
t((all_different([X, X]), X = 1)).
t(([X, Y, Z] ins 1..2, all_distinct([X, Y, Z]))).
t(([X, Y] ins 1..2, Z in 1..3, all_distinct([X, Y, Z]), writeln(Z), X = 1)).
t((queens(6, Qs), label(Qs))).
t(once((queens(20, Qs), labeling([ff], Qs)))).
t(factorial(20, _)).
t(once(factorial(_, 720))).
t((R = 1, C = 2, [R1, C1] ins 1..8, abs(R1 - R) * abs(C1 - C) #= 2, label([R1, C1]))).
t(( Ds = [S, E, N, D, M, O, R, Y], Ds ins 0..9, all_different(Ds), S #\= 0, M #\= 0,
    S*1000 + E*100 + N*10 + D + M*1000 + O*100 + R*10 + E #= M*10000 + O*1000 + N*100 + E*10 + Y, label(Ds) )).
t((X in 1..3, dif(X, 2), freeze(X, writeln(X)), label([X]))).
t((findall(X, X in 1..2, [Y]), label([Y]))).
