"""The `bn` command, and `python -m bninfer`."""

import signal
import sys

from . import _native


def main() -> int:
    # The program handles Ctrl-C itself. Python's handler would raise once it had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["bn", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
