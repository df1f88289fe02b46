% All solutions of nine queens by library(clpfd), and one of fifty.
:- use_module(library(clpfd)).

queens(N, Queens) :- length(Queens, N), Queens ins 1..N, safe(Queens), labeling([ff], Queens).

safe([]).
safe([Queen|Others]) :- clear(Others, Queen, 1), safe(Others).

clear([], _, _).
clear([Other|Others], Queen, Gap) :-
    Queen #\= Other, abs(Queen - Other) #\= Gap, Wider is Gap + 1, clear(Others, Queen, Wider).

run :- aggregate_all(count, queens(9, _), Count), once(queens(50, Queens)), writeln(Count-Queens).
