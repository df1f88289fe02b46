% A real heuristic. Loaded after driver.pl, it takes the place of heuristic(_, _, 0). It needs moves.pl.
%
% It never overestimates, so the path is still a shortest one:
%   - a jump covers at most 2 squares along one side, and 3 along both together;
%   - a jump changes the colour of the square, so the number of jumps is odd exactly where the colours differ.

heuristic(Square, Goal, H) :-
    place(Square, Row, Col),
    place(Goal, GoalRow, GoalCol),
    Down is abs(Row - GoalRow),
    Across is abs(Col - GoalCol),
    Least is max((max(Down, Across) + 1) // 2, (Down + Across + 2) // 3),
    H is Least + (Least + Down + Across) mod 2.
