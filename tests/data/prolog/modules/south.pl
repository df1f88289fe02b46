% The other module.
:- module(south, [two/1, three/1, four/1, both/1]).
:- use_module(north, [twice/1, one/1 as first]).

helper(2).
two(X) :- helper(X).
three(3).
four(4).
both(X-Y) :- twice(helper(X)), first(Y).
