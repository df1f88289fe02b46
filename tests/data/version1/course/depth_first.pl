% A depth-first search over move/2. It finds a path, but seldom a short one.

% The squares that the search has entered. Backtracking does not forget them, so none is searched twice.
:- dynamic(entered/1).

% path(From, To): prints a path.
path(From, To) :-
    retractall(entered(_)),
    descend(From, To, Path),
    !,
    length(Path, Squares),
    Moves is Squares - 1,
    write(Path), nl,
    write('Moves: '), write(Moves), nl.

descend(Goal, Goal, [Goal]).
descend(Square, Goal, [Square|Path]) :-
    assertz(entered(Square)),
    move(Square, Next),
    \+ entered(Next),
    descend(Next, Goal, Path).
