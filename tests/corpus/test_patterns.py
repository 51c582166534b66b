"""Wherever a user gives a pattern, a huge repeat is refused before it takes the memory."""

import json
import re
import subprocess
import sys

import pytest

from explorer import ExplorerError
from explorer.corpus.patterns import UserPattern

HUGE = [
    "a{100000000}",
    "a{100000000,}?",
    "a{99999999999}",
    "((a{1000}){1000}){1000}",
    "(?x) a{1 000 # a comment\n 000 00}",
    "(?x) (a{1000} # )\n [)] ){1000} ",
    "(?V1)(a{1000}[[)]--[b]]){1000}",
    "(a{1000}(?#comment)){1000}",
    "(?:a{100000000}){0}",
    "(){100000000}",
    "(?<=a{100000000}+)b",
    "(a)?(?(1)b|c{100000000})",
    "(?:a{100000000}){e<=1}",
    "(?:" * 40 + "a" + ")+" * 40,
    r"(?fi)[\w\s]{90000}",
    "a{60000}|b{60000}",
]
# It prints each refusal, and lets a MemoryError end it.
TRYING = """
import json, resource, sys
from explorer import ExplorerError, open_corpus
from explorer.annotation.chunking import Chunker
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
source, cases = json.load(sys.stdin)
for place, given in cases:
    try:
        if place == "grammar":
            Chunker(given)
        elif place == "import":
            open_corpus(source, language="en", **given).run("frequency")
        else:
            open_corpus(source, language="en").run("concordance", **{place: given})
        print("accepted")
    except ExplorerError as error:
        print(repr(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on memory")
def test_huge_repeats_are_refused_in_little_memory(source_of):
    huge = "(?P<name>a{100000000})"
    cases = [
        *(("regex", pattern) for pattern in HUGE),
        ("import", {"tokenizer": "regex", "token_pattern": huge}),
        ("import", {"split": "pattern", "split_pattern": huge}),
        *(("import", {name: huge}) for name in ("remove", "name_pattern", "text_pattern")),
        ("cql", "[]{100000000}"),
        ("cql", "(([]{1000}){1000}){1000}"),
        ("cql", '"a{100000000}"'),
        ("cql", '"((a{1000}){1000}){1000}"'),
        ("cql", '"' + r"\w{1000}" * 30 + '"'),
        ("grammar", "NP: {<NN>{100000000}}"),
        ("grammar", "N(P: {<DT>}\n }((<NN>{1000}){1000}){1000}{  # a (comment"),
        ("grammar", "NP: {" + "(" * 40 + "<NN>" + ")+" * 40 + "}"),
    ]
    done = subprocess.run(
        [sys.executable, "-c", TRYING],
        input=json.dumps([str(source_of("a b")), cases]),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    for case, message in zip(cases, done.stdout.splitlines(), strict=True):
        assert re.search(r"limit (is|of) [\d,]+", message), (case, message)


@pytest.mark.parametrize(
    "pattern",
    [
        "a{100000}|b",
        "a{0,100000000}b",
        r"a\{100000000}|b",
        "[a{100000000}]+",
        "(?x) b # a{100000000}",
        r"(?:\w+\s+){1000}|\d{4}-\d{2}-\d{2}|b",
        "|".join(f"word{number}" for number in range(15_000)) + "|b",
    ],
    ids=lambda pattern: pattern[:20],
)
def test_what_only_looks_huge_matches_as_in_re(pattern):
    text = "aab a{100000000} 2024-01-31"
    expected = [found.span() for found in re.finditer(pattern, text)]
    assert UserPattern(pattern, "pattern").spans(text) == expected


@pytest.mark.parametrize("pattern", ["(" * 2000 + ")" * 2000, "(?au)a", "(?V0)(?V1)a", "a{2,1}"])
def test_other_patterns_that_cannot_be_compiled_get_a_message(pattern):
    with pytest.raises(ExplorerError, match="not valid"):
        UserPattern(pattern, "pattern")
