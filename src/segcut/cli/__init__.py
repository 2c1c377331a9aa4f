"""The `segcut` command. Each subcommand imports what it needs when it runs, so help is quick."""

import sys
from typing import NoReturn


def main(arguments: list[str] | None = None) -> NoReturn:
    """Exit with 0 when done, 1 when work failed, and 2 for wrong usage or unusable input.

    Without `arguments` it is the whole program, and Ctrl-C ends the process with 130.
    """
    if arguments is None:
        from segcut.cli._process import take_over

        take_over()
    from segcut.cli._app import run

    sys.exit(run(sys.argv[1:] if arguments is None else arguments))
