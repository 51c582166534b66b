import json
import os
import subprocess
import sys

import pytest

from explorer import open_corpus
from explorer.cli import main
from tests.support import write_files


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


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["improt", "x"], "Did you mean: corpus-explorer import"),
        (["frequency", "x"], "Did you mean: corpus-explorer run frequency"),
        (["run", "frequenzy", "x"], "invalid choice"),
        (["run", "concordance", "x", "--query", "a", "--query", "b"], "--query takes one value"),
        (["add", "x.corpus", "y"], "is not a corpus"),
    ],
)
def test_a_slip_gives_a_message_and_status_1(words, advice, capsys):
    assert main(words) == 1
    assert advice in capsys.readouterr().err


def test_every_pattern_to_remove_applies(source_of, capsys):
    main(
        [
            "run",
            "documents",
            str(source_of("Ann, Bob, Cy")),
            "--remove=Ann, ",
            "--remove=Bob, ",
            "--format=json",
        ]
    )
    assert json.loads(capsys.readouterr().out)["documents"][0]["text"] == "Cy"


def test_no_export_replaces_an_input_under_any_of_its_names(source_of, tmp_path, capsys):
    files = {
        "a.csv": "text\nfox hen\n",
        "b.csv": "text\nowl\n",
        "c.csv": "word,count\nowl,3\n",
        "in/d.csv": "text\ncow\n",
    }
    write_files(tmp_path, files)
    # A second name for one file, as another letter case is on a disk that ignores it.
    os.link(tmp_path / "a.csv", tmp_path / "A2.csv")
    stored = open_corpus(tmp_path / "b.csv", to=tmp_path / "b.corpus").ref.folder
    for analysis, option, given, out in (
        ("keywords", "--reference", "b.csv", "b.csv"),
        ("keywords", "--reference", "in", "in/d.csv"),
        ("keywords", "--reference", stored, "b.csv"),
        ("keywords", "--reference", stored, "b.corpus/manifest.json"),
        ("keywords", "--reference-list", "c.csv", "c.csv"),
        ("frequency", "--stopwords", "c.csv", "c.csv"),
        ("frequency", "--stopwords", "c.csv", "A2.csv"),
    ):
        words = [analysis, tmp_path / "a.csv", option, tmp_path / given, "--out", tmp_path / out]
        assert main(["run", *map(str, words)]) == 1
        assert "never written to" in capsys.readouterr().err
    assert {name: (tmp_path / name).read_text() for name in files} == files
