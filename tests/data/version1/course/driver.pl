% Best-first search for a knight. Load this file, then ask:  setup.  start(2, 15).

setup :-
    consult('moves.pl'),
    consult('best_first.pl'),
    consult('queue.pl'),
    consult('set.pl').

% start(From, To): prints each square that is tried, and then a shortest path.
start(From, To) :-
    best_first(From, To).

% heuristic(Square, Goal, H): H estimates the moves that remain. With 0 the search is breadth-first.
heuristic(_, _, 0).
