"""The frozen program's entry point, which its child processes start through as well."""

import multiprocessing
import sys

from explorer import cli, subprocesses

if __name__ == "__main__":
    multiprocessing.freeze_support()  # for the libraries that use it
    if sys.argv[1:] == [subprocesses.SERVING]:
        subprocesses.serve()
    raise SystemExit(cli.main())
