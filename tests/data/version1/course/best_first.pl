% Best-first search over move/2 and heuristic/3. It needs queue.pl and set.pl.
%
% The queue holds node(State, Depth, H, Trail), where Trail leads back from the state to the start.
% The set holds State-Depth for every node that has been queued.

best_first(Start, Goal) :-
    queue_empty(Empty),
    set_empty(None),
    offer([Start], 0, [], Goal, Empty, Queue, None, Seen),
    search(Queue, Seen, Goal).

search(Queue, Seen, Goal) :-
    (   queue_take(Queue, Node, Rest)
    ->  visit(Node, Rest, Seen, Goal)
    ;   write('Graph searched, no solution found.'), nl
    ).

% A shorter way to this state was found while the node waited.
visit(node(State, Depth, _, _), Queue, Seen, Goal) :-
    set_member(State-Known, Seen),
    Known < Depth,
    !,
    search(Queue, Seen, Goal).
% The goal is tested only now, when it leaves the queue: that is what makes the path a shortest one.
visit(node(Goal, _, _, Trail), _, _, Goal) :-
    !,
    write('The solution path is: '), nl,
    print_from_start([Goal|Trail]).
visit(node(State, Depth, H, Trail), Queue0, Seen0, Goal) :-
    write('Trying '), write(State), write(' Depth = '), write(Depth), write(' H='), write(H), nl,
    findall(Next, move(State, Next), Successors),
    Deeper is Depth + 1,
    offer(Successors, Deeper, [State|Trail], Goal, Queue0, Queue, Seen0, Seen),
    search(Queue, Seen, Goal).

% Queues each of the states, unless it has been reached in as few moves before.
offer([], _, _, _, Queue, Queue, Seen, Seen).
offer([State|States], Depth, Trail, Goal, Queue0, Queue, Seen0, Seen) :-
    (   set_member(State-Known, Seen0),
        Known =< Depth
    ->  Queue1 = Queue0,
        Seen1 = Seen0
    ;   once(heuristic(State, Goal, H)),
        F is Depth + H,
        % The lowest F comes first, and among those the node that seems nearest to the goal.
        queue_add(F-H, node(State, Depth, H, Trail), Queue0, Queue1),
        set_add(State-Depth, Seen0, Seen1)
    ),
    offer(States, Depth, Trail, Goal, Queue1, Queue, Seen1, Seen).

print_from_start([]).
print_from_start([State|Earlier]) :-
    print_from_start(Earlier),
    write(State), nl.
