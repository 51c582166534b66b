"""Set-up for the processes that the program itself starts."""

import sys

import pyarrow as pa


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_pandas_out() -> None:
    """Arrow imports pandas on first use if it is installed, which takes a third of a second.

    It looks only once, so pandas is hidden for that look.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(finder)
