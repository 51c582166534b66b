import json
import subprocess
import sys

import pytest

from explorer.cli import main


@pytest.fixture
def command(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return run


def test_import_then_run(command, source_of, tmp_path):
    source = source_of("a.b a.b", "c", year=[1990, 2000])
    folder = tmp_path / "mine.corpus"
    assert command("import", source, "--to", folder, "--tokenizer", "whitespace")[0] == 0
    _, out, _ = command("run", "frequency", folder, "--where", "year<2000", "--format", "json")
    assert [(row["item"], row["count"]) for row in json.loads(out)["frequency"]] == [("a.b", 2)]


def test_the_text_format_is_aligned_and_passes_no_escape_to_the_terminal(command, source_of):
    _, out, _ = command(
        "run", "concordance", source_of("big \x1b[2J fox", "a fox ran"), "--query", "fox"
    )
    assert out.splitlines() == [
        "id     left  match  right",
        "1   big [2J  fox",
        "2         a  fox    ran",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--n", "9"], "--n"),
        (["--where", "label"], "FIELD=VALUE"),
        (["--table", "other"], "no table “other”"),
        (["--out", "a.doc"], "a.doc"),
        (["--out", "nowhere/a.csv"], "a.csv: No such file"),
        (["--language", "elvish"], "elvish"),
        (["--encoding", "rot13"], "--encoding"),
    ],
)
def test_bad_options_are_named(command, source_of, words, cause):
    status, out, errors = command("run", "frequency", source_of("fox"), *words)
    assert (status, out) == (1, "")
    assert cause in errors


def test_an_empty_scope_is_said(command, source_of):
    status, _, errors = command("run", "frequency", source_of("a", kind=["x"]), "--where", "kind=y")
    assert (status, "No document is in the scope kind = y." in errors) == (0, True)


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("explorer.cli.commands", "PySide6 nltk scipy pandas gensim"),
        ("explorer.gui.application", "nltk scipy pandas gensim bs4"),
    ],
)
def test_heavy_libraries_stay_out_of_start_up(module, absent):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert set(loaded.stdout.split()) & set(absent.split()) == set()
