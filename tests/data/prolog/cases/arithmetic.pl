% Arithmetic, compiled and evaluated from a term.
:- style_check(-singleton).
:- discontiguous t/1.
value(E, V) :- catch(V is E, error(V, _), true).
each(Es) :- forall(member(E, Es), ( value(E, V), format('   ~q = ~q~n', [E, V]) )).
compiled(X, Y, [A, B, C, D, E, F, G]) :-
    A is X + Y, B is X - 1, C is X * Y - (X + 2), D is -X, E is max(X, Y) / 2, F is abs(Y - X), G is X.
ordered(X, Y, L) :-
    findall(N, ( X < Y, N = lt ; X =< Y, N = le ; X > Y, N = gt ; X >= Y, N = ge ; X =:= Y, N = eq ; X =\= Y, N = ne ), L).
t((each([7/2, 8/2, -7/2, 7//2, -7//2, 7// -2, -7 div 2, 7 div -2, -7 mod 2, 7 mod -2, -7 rem 2, 7 rem -2, 7.0/2]))).
t((each([1/0, 1//0, 1 mod 0, 1 rem 0, 1 div 0, 1/0.0, 0.0/0, 7.0//2, 7 mod 2.0]))).
t((each([2**3, 2^10, 2** -1, 2^ -1, 2**0.5, 2.0**3, 0^0, 2.5**0, 1**2.5, -1^ -3, 0^ -1, (-8)**0.5, 2^62]))).
t((each([max(1, 2.0), max(2, 1.0), max(1, 1.0), min(1, 1.0), min(3, 2), abs(-3), abs(-2.5), sign(-3), sign(2.5), -(3), +(3)]))).
t((each([truncate(3.7), truncate(-3.7), round(2.5), round(-2.5), integer(2.5), ceiling(2.1), floor(-2.1), ceil(2.5), float(3)]))).
t((each([float_integer_part(2.5), float_fractional_part(-2.5), sqrt(16), sqrt(-1), exp(1), log(10), log(-1), log10(1000)]))).
t((each([sin(1), cos(1), tan(1), asin(1), acos(0.5), acos(2), atan(1), atan(1, 2), atan2(1, 2), sinh(1), cosh(1), tanh(1)]))).
t((each([5 /\ 3, 5 \/ 3, 5 xor 3, \ 5, 1 << 10, 1024 >> 3, -8 >> 70, 1 << -1, msb(1000), lsb(8), popcount(255), msb(0), getbit(5, 2)]))).
t((each([gcd(12, -18), lcm(4, 6), copysign(2.0, -1), pi, e, inf, epsilon, 1.0e308 * 10, 0.1 + 0.2, 1.0e22, 1.0e-7, eval(1 + 2)]))).
t((each([9223372036854775807 - 1, -9223372036854775807 - 1, 1152921504606846975 + 1, 1152921504606846976 - 1, 4611686018427387904 // 2]))).
t((each([foo, foo + 1, foo(1), "a", [1], [a], [1, 2], [], "ab", random(0), random(1)]))).
t((X is _ + 1)).
t((3 is 1 + 2, \+ 3.0 is 1 + 2, \+ a is 1)).
t((compiled(3, 4, L))).
t((compiled(1.5, 2 + 2, L))).
t((compiled(1152921504606846975, 1, L))).
t((compiled(a, 1, L))).
t((ordered(1, 2, A), ordered(2, 2.0, B), ordered(3 * 1, 2, C), ordered(9007199254740993, 9007199254740992, D))).
t((ordered(_, 1, L))).
t((1 < 2, 2 > 1, 1 =< 1, 1 >= 1, 1 =:= 1.0, 1 =\= 2)).
t((a < b)).
t((X is nan, \+ X =:= X, X =\= X)).
t((divmod(-7, 2, Q, R), abs(-1, A))).
t((X is cputime, float(X), Y is random_float, Y < 1, fail)).
