% Stickers that turn in cycles: a state wider than two words.
start(State) :- solved(Solved), foldl(turn, [a, b, c, b, a], Solved, State).
goal(State) :- solved(State).

solved(State) :- findall(Colour, (member(Colour, [red, green, blue, white, yellow, orange]), between(1, 9, _)), State).

move(State, Next, Face, 1) :- member(Face, [a, b, c]), between(1, 3, Times), length(Turns, Times), maplist(=(Face), Turns),
    foldl(turn, Turns, State, Next).

turn(Face, State, Next) :- findall(Colour, (between(0, 53, To), source(Face, To, From), nth0(From, State, Colour)), Next).

source(Face, To, From) :- ring(Face, First), To >= First, To < First + 24, !, From is First + (To - First + 6) mod 24.
source(_, To, To).

ring(a, 0). ring(b, 14). ring(c, 30).
