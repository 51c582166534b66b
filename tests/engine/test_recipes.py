"""A copied command, through a model of PowerShell and of the C runtime that gives Python argv."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from explorer.analyses.base import Request
from explorer.analyses.concordance import Concordance
from explorer.corpus.scope import EVERYTHING
from explorer.engine.recipes import as_command, command_words, powershell_command
from explorer.tasks.opening import describe

VERSIONS = [5.1, 7.2, 7.3]
QUOTE = "['‘’‚‛]"
STRING = f"{QUOTE}(?:{QUOTE}{{2}}|(?!{QUOTE}).)*{QUOTE}"
WORD = re.compile(
    rf"(?:\$\(if \(\$PSEdition -eq 'Core'\) {{ ({STRING}) }} else {{ ({STRING}) }}\)"
    rf"|({STRING})|([\w\\:-]+))(?: |\Z)",
    re.DOTALL,
)
IN_LEGACY = re.compile(r"& \{ \$PSNativeCommandArgumentPassing = 'Legacy'; (.*) \}", re.DOTALL)


def c_runtime(line):
    """The rules of Microsoft's “Parsing C command-line arguments”."""
    words, word, is_quoted = [], None, False
    while line:
        if line[0] in " \t" and not is_quoted:
            words, word, line = words + ([word] if word is not None else []), None, line[1:]
        elif found := re.match(r'(\\*)"', line):
            pairs, is_escaped = divmod(len(found[1]), 2)
            word, line = (word or "") + "\\" * pairs, line[found.end() :]
            if is_escaped:
                word += '"'
            elif is_quoted and line.startswith('"'):
                word, line = word + '"', line[1:]
            else:
                is_quoted = not is_quoted
        else:
            word, line = (word or "") + line[0], line[1:]
    return words + ([word] if word is not None else [])


def legacy(word, version):
    """Nothing is escaped, and quotes are added if a space seems to be outside any."""
    counted = word if version < 6 else word.replace('\\"', "")
    if not re.search(r"\s", "".join(counted.split('"')[::2])):
        return word
    return '"' + (word if version < 6 else re.sub(r"(\\+)\Z", r"\1\1", word)) + '"'


def received(command, version):
    block = IN_LEGACY.fullmatch(command)
    rest, words = block[1] if block else command, []
    while rest:
        found = WORD.match(rest)
        string = found[3] or found[2 if version < 6 else 1]
        words.append(found[4] or re.sub(f"{QUOTE}({QUOTE})", r"\1", string[1:-1]))
        rest = rest[found.end() :]
    if version >= 7.3 and not block:
        return words
    return c_runtime(" ".join(legacy(word, version) for word in words))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('"a b c" d e', ["a b c", "d", "e"]),
        (r'"ab\"c" "\\" d', ['ab"c', "\\", "d"]),
        (r'a\\\b d"e f"g h', [r"a\\\b", "de fg", "h"]),
        (r"a\\\"b c d", [r"a\"b", "c", "d"]),
        (r'a\\\\"b c" d e', [r"a\\b c", "d", "e"]),
        ('a"b"" c d', ['ab" c d']),
    ],
)
def test_the_model_gives_microsofts_examples(line, words):
    assert c_runtime(line) == words


def test_the_model_has_the_known_faults_of_windows_powershell():
    assert received("""x 'a "b c" d' ''""", 5.1) == ["x", "a b", "c d"]
    assert received(r"x 'test 1\'", 5.1) == ["x", 'test 1"']


@settings(max_examples=1000)
@given(st.lists(st.text('""\\\\  \t\n\u00a0\'‘’$`%;|}aé', max_size=8), max_size=3))
@example([r'[word="\""] [word="a b"]', "C:\\My texts\\", ""])
def test_every_argument_arrives_as_it_was(arguments):
    words = ["corpus-explorer", *arguments]
    for version in VERSIONS:
        assert received(powershell_command(words), version) == words


def test_a_command_is_plain_unless_an_argument_needs_more(town):
    corpus = describe(town.ref)
    plain, quoting = (
        Request(town.ref, EVERYTHING, search)
        for search in (Concordance(query="it's $5"), Concordance(cql='"the" [word="sea"]'))
    )
    assert as_command(plain, corpus, windows=True).endswith(" --query 'it''s $5'")
    command = as_command(quoting, corpus, windows=True)
    assert received(command, 5.1) == command_words(quoting, corpus)
