"""The `kdsearch` command, which is also `python -m kdsearch`."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and give its exit code."""
    # The command handles Ctrl-C itself, and expects to find it as the process inherited it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["kdsearch", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
