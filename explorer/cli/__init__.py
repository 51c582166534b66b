"""The corpus-explorer command."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command on these arguments, or else sys.argv, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    # Every child of a frozen build imports this module, so it imports nothing heavy itself.
    from explorer.cli.commands import dispatch

    return dispatch(words)
