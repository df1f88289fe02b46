"""The exceptions, and the warning."""


class Error(Exception):
    """Why a call gave no answer. A search that finds no path, or that stops at a limit, gives a result instead."""


class InputError(Error, ValueError):
    """A file or an argument is at fault, or the rules raised an error."""


class TermError(InputError, TypeError):
    """A Python value stands for no Prolog term."""


class LimitError(Error):
    """Loading or a query needs more time or memory than it is allowed."""


class RulesWarning(UserWarning):
    """Something in the rules or the data that may not have been meant."""
