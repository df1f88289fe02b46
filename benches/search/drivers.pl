% Searches for SWI-Prolog over the same rules files. Each prints a number of moves or of states.
:- module(drivers, []).
:- dynamic seen/2.

% Gives step/2 the one clause that the loaded rules need.
:- dynamic step/2.
link_moves :-
    (   current_predicate(user:move/2) -> assertz((step(From, To) :- user:move(From, To)))
    ;   assertz((step(From, To) :- user:move(From, To, _, _)))
    ),
    compile_predicates([step/2]).

% Breadth-first, with the states indexed by term_hash/2, which is quicker than a trie or tabling.
flood(Start, Goal) :- link_moves, is_new(Start), flood([Start], Goal, 0, 0).

flood([], _, _, States) :- !, writeln(States).
flood(Layer, Goal, Depth, _) :- memberchk(Goal, Layer), !, writeln(Depth).
flood(Layer, Goal, Depth, Before) :-
    findall(Next, (member(State, Layer), step(State, Next), is_new(Next)), Deeper),
    length(Layer, Size), States is Before + Size, Further is Depth + 1,
    flood(Deeper, Goal, Further, States).

is_new(State) :- term_hash(State, Hash), \+ seen(Hash, State), assertz(seen(Hash, State)).

% IDA* for sliding tiles, whose bounds rise by two.
deepen(Start, Goal) :-
    link_moves, estimate(Start, Goal, Least),
    between(0, inf, Round), Bound is Least + 2 * Round,
    within(Bound, Start, none, Goal), !,
    writeln(Bound).

within(_, Goal, _, Goal).
within(Moves, State, Previous, Goal) :-
    step(State, Next), Next \== Previous,
    estimate(Next, Goal, Estimate), Estimate < Moves,
    Left is Moves - 1, within(Left, Next, State, Goal).

estimate(State, Goal, Estimate) :- user:heuristic(State, Goal, Estimate), !.
