"""A request written as a command or as Python, from the same declarations that run it."""

import os
import re
import shlex
from collections.abc import Iterator

from explorer.analyses.base import Request
from explorer.corpus.scope import EVERYTHING, Scope, Values, conditions
from explorer.parameters import Declared
from explorer.tasks.opening import CorpusInfo


def _options(declared: Declared) -> Iterator[str]:
    for parameter, value in declared.changed():
        if isinstance(value, bool):
            yield parameter.option
            continue
        for each in value if isinstance(value, list) else [value]:
            yield from _option(parameter.option, str(each))


def _option(name: str, value: str) -> list[str]:
    return [f"{name}={value}"] if value.startswith("-") else [name, value]


def _scope_options(scope: Scope) -> list[str]:
    parts = conditions(scope)
    simple = [
        part
        for part in parts
        if isinstance(part, Values)
        and re.fullmatch(r"\w+", part.field)
        and all(value and value == value.strip() for value in part.values)
    ]
    if len({part.field.casefold() for part in simple}) < len(parts):
        return _option("--scope", str(scope))
    return [
        word for p in simple for value in p.values for word in ("--where", f"{p.field}={value}")
    ]


def command_words(request: Request, corpus: CorpusInfo) -> list[str]:
    return [
        *("corpus-explorer", "run", request.analysis.name),
        *map(str, corpus.address),
        *_options(corpus.options),
        *_scope_options(request.scope),
        *_options(request.analysis),
    ]


def _for_powershell(word: str) -> str:
    """PowerShell takes curly quotes for straight ones, so they too are doubled."""
    if re.fullmatch(r"[A-Za-z0-9_\\:-]+", word):
        return word
    return "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"


def as_command(request: Request, corpus: CorpusInfo, *, windows: bool = os.name == "nt") -> str:
    """Quoted for a POSIX shell or, on Windows, for PowerShell."""
    return " ".join(
        map(_for_powershell if windows else shlex.quote, command_words(request, corpus))
    )


def as_python(request: Request, corpus: CorpusInfo) -> str:
    opening = [repr(str(path)) for path in corpus.address]
    opening += [f"{name}={value!r}" for name, value in corpus.options.plain().items()]
    running = [repr(request.analysis.name)]
    if request.scope != EVERYTHING:
        running.append(f"where={str(request.scope)!r}")
    running += [f"{name}={value!r}" for name, value in request.analysis.plain().items()]
    return (
        "from explorer import open_corpus\n\n"
        f"corpus = open_corpus({', '.join(opening)})\n"
        f"result = corpus.run({', '.join(running)})\n"
    )
