"""Write the moves as Prolog rules, and get shortest paths from compiled code.

>>> import kdsearch
>>> rules = kdsearch.Rules("move(N, M) :- M is N + 1 ; M is N * 2.")
>>> rules.path(1, 100).moves
8

`Rules` has the searches, and `knight` the knight's distances in closed form. Integers, floats and lists are the same
in both languages, a `str` is an atom, and any other term is a `Term`.
"""

from . import knight
from ._errors import Error, InputError, LimitError, RulesWarning, TermError
from ._native import Term, __version__
from ._request import Value
from ._results import Check, Distances, Finding, Replay, Result
from ._rules import Rules

__all__ = [
    "Check",
    "Distances",
    "Error",
    "Finding",
    "InputError",
    "LimitError",
    "Replay",
    "Result",
    "Rules",
    "RulesWarning",
    "Term",
    "TermError",
    "Value",
    "__version__",
    "knight",
]
