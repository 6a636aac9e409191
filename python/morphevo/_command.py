"""The `morphevo` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command answers Ctrl-C itself where it has work to save, and else dies of it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(sys.argv)
