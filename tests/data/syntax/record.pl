% Prints terms.tsv again with SWI-Prolog's answers: each text, how writeq/1 writes it, and its structure.
%
%   swipl -q -g main -t halt record.pl < terms.tsv

:- op(200, xf, squared), op(100, yf, again), op(700, xfx, 'is at'), op(900, fy, maybe), op(200, xfy, to).

main :-
    set_stream(user_input, encoding(utf8)),
    set_stream(user_output, encoding(utf8)),
    read_string(user_input, _, Table),
    split_string(Table, "\n", "", Rows),
    forall(( member(Row, Rows), Row \== "" ), record(Row)).

record(Row) :-
    split_string(Row, "\t", "", [Text|_]),
    Options = [quoted(true), ignore_ops(true), brace_terms(false), character_escapes_unicode(false)],
    (   catch(term_string(Term, Text), error(syntax_error(_), _), fail)
    ->  format("~s\t~q\t~W~n", [Text, Term, Term, Options])
    ;   format("~s\terror\terror~n", [Text])
    ).
