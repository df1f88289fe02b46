% Control, exceptions, lambdas and grammar rules.
:- style_check(-singleton).
:- discontiguous t/1.
a(1). a(2). a(3).
first(X) :- a(X), !.
first(none).
deep_cut(X) :- ( a(X), X > 1, ! ; X = other ).
deep_cut(last).
soft(X) :- ( a(X) *-> true ; X = none ).
soft_none(X) :- ( fail *-> true ; X = none ).
local_cut(X) :- ( a(X), ! -> true ; X = no ).
local_cut(9).
negated_cut(X) :- \+ ( a(X), !, X > 1 ), X = ok.
variable_goal(G) :- G.
bar(X) :- ( X = 1 | X = 2 ).
late_cut(X, Y) :- a(X), ( X > 1 -> a(Y), ! ; Y = small ).
raise(X) :- a(X), X > 1, throw(found(X)).
add(X, Y, Z) :- Z is X + Y.
seven(A, B, C, D, E, F, [A, B, C, D, E, F]).
greeting --> [hello], name.
name --> [world].
name --> "ab".
digits([D|T]) --> digit(D), !, digits(T).
digits([]) --> [].
digit(D) --> [D], { integer(D) }.
peek(X), [X] --> [X].
choice --> ( [a] -> [b] ; \+ [c], [d] | [c] ).
twice(G) --> call(G), G.
t((true)).
t((fail)).
t((false)).
t((first(X))).
t((deep_cut(X))).
t((soft(X))).
t((soft_none(X))).
t((local_cut(X))).
t((negated_cut(X))).
t((late_cut(X, Y))).
t((bar(X))).
t((X = 1 ; X = 2)).
t(('|'(X = 1, X = 2))).
t((a(X), !)).
t((a(X) -> true)).
t((a(X) *-> X > 1)).
t((a(X), ( X > 1 -> Y = big ; Y = small ))).
t((( a(X) *-> Y = some ; Y = none ))).
t((\+ a(4))).
t((not(a(1)))).
t((once(a(X)))).
t((ignore(a(4)))).
t((ignore(a(X)))).
t((forall(a(X), X > 0))).
t((forall(a(X), X > 1))).
t((G = !, a(X), G)).
t((call((Z = !, a(X), Z)))).
t((variable_goal((a(X), !)))).
t((variable_goal(_))).
t((variable_goal(1))).
t((call((fail, 1)))).
t((call(a, X))).
t((call(add(1), 2, X))).
t((call(add, 1, 2, X))).
t((call(seven, 1, 2, 3, 4, 5, 6, L))).
t((call(seven(1), 2, 3, 4, 5, 6, L), call(seven(1, 2), 3, 4, 5, 6, L), call(seven(1, 2, 3), 4, 5, 6, L))).
t((call(',', a(X), X > 2))).
t((call(;, X = 1, X = 2))).
t((user:a(X))).
t((lists:append([1], [2], X))).
t((apply(add, [1, 2, X]))).
t((repeat, !)).
t((nope(1))).
t((catch(raise(_), found(X), true))).
t((catch(raise(_), other, true))).
t((catch(catch(throw(a), b, X = inner), a, X = outer))).
t((catch(a(X), _, true), X > 1, throw(after(X)))).
t((catch((a(X), (X > 2 -> throw(three) ; true)), three, X = caught))).
t((catch((X = 1, throw(f(X, Y))), f(A, B), true))).
t((catch(findall(X, raise(X), _), found(Y), findall(Z, a(Z), L)))).
t((catch_with_backtrace(throw(x), X, true))).
t((throw(_))).
t((setup_call_cleanup(write(in), a(1), writeln(out)))).
t((setup_call_cleanup(true, a(X), writeln(out)))).
t((setup_call_cleanup(true, a(X), writeln(out)), writeln(before), !)).
t((call_cleanup(fail, writeln(out)))).
t((catch(call_cleanup(throw(x), writeln(out)), x, writeln(caught)))).
t((call_cleanup(true, _))).
t((assertion(a(1)))).
t((maplist([X, Y]>>(Y is X * 2), [1, 2], L))).
t((N = 3, maplist([X, Y]>>(Y is X + N), [1, 2], L))).
t((maplist({Z}/[X]>>(Z = X), [1, 1]))).
t((foldl([X, A, B]>>(B is A + X), [1, 2, 3], 0, S))).
t((call([X]>>add(X), 1, 2, Y))).
t((catch(call([A, B]>>true, 1), error(domain_error(D, _), _), writeln(D)), fail)).
t(([]>>a(1), >>([A], a(A), 1), >>([], add, 1, 2, _), >>([], seven(1, 2, 3), 4, 5, 6, _))).
t((>>([], add(1), 2, X), >>([], seven(1, 2), 3, 4, 5, 6, Y), >>([], seven(1), 2, 3, 4, 5, 6, Z))).
t((phrase(greeting, L))).
t((phrase(digits(D), [1, 2, a], R))).
t((phrase(peek(X), [a, b], R))).
t((phrase(choice, L))).
t((phrase(choice, [d]), phrase(choice, [c]))).
t((phrase(twice(name), [world|T]))).
t((phrase(([a], name), L))).
t((phrase(_, []))).
t((phrase(1, []))).
t((phrase(name, foo))).
t((dcg_translate_rule((x --> y, z), D), expand_term(a, E))).
t((between(1, 3, X))).
t((between(3, 1, X))).
t((between(1, inf, X))).
t((between(1, 3, 3), \+ between(1, 3, 4))).
t((between(_, 3, X))).
t((between(1, a, X))).
t((between(1, 3, a))).
t((succ(3, X), succ(Y, 3), \+ succ(_, 0))).
t((succ(a, X))).
t((succ(-1, X))).
t((succ(X, Y))).
t((plus(1, 2, X), plus(1, Y, 3), plus(Z, 2, 3))).
t((plus(_, _, 3))).
all_with(Part, All) :- findall(x, ( Part, fail ; true ), All).
once_with(Part) :- once(( Part ; true )).
t((all_with(!, A), all_with(true, B), \+ once_with((true -> fail)))).
