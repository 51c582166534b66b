"""The frozen program's entry point, which its helper processes start through as well."""

import sys

from explorer import cli, subprocesses

if __name__ == "__main__":
    if sys.argv[1:] == [subprocesses.SERVING]:
        subprocesses.serve()
    raise SystemExit(cli.main())
