% Modules.
:- use_module('../modules/north').
:- use_module('../modules/south', except([three/1, four/1 as vier])).
:- discontiguous t/1.
helper(0).
from_user(here).
missing(Goal, Which) :- catch(Goal, error(existence_error(procedure, Which), _), true).

t((one(_), two(_), helper(_), append([a], [], _))).
t(each([1, 2], _)).
t(twice(helper(_))).
t(both(_)).
t((north:helper(_), M = south, M:helper(_), call(north:double, 2, _), north:(helper(X), double(X, _)))).
t(missing(double(1, _), _)).
t(missing(three(_), _)).
t(missing(south:double(1, _), _)).
t(vier(_)).
t((note(a), assertz((seen(X) :- helper(X))), findall(S, seen(S), _), findall(O, north:own(O), _))).
t((retractall(seen(_)), \+ north:seen(_), north:retract(own(a)), \+ clause(own(_), _))).
t((phrase(greeting, _), phrase(north:word, _))).
t((aggregate_all(sum(X), reach(X), _), best(_))).
t(keys(_)).
t((late(_), planted(_))).
t((current_predicate(one/1), current_predicate(north:pair/2), \+ current_predicate(pair/2))).
t((predicate_property(north:own(_), dynamic), clause(north:pair(b, _), _))).
t((assertz(east:fact(1)), assertz(west:fact(2)), east:fact(_), west:fact(_))).
t((strip_module(north:south:g, _, _), strip_module(g, _, _), bagof(K, north:(V^pair(K, V)), _))).
t(current_op(_, _, ~>)).
