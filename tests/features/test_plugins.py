"""The manual's plug-in, built as a wheel and installed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from explorer.analyses.results import Column, Table, value_text
from explorer.parameters import Choice

ROOT = Path(__file__).parents[2]
FILES = ("pyproject.toml", "longest_documents/__init__.py", "longest_documents/analysis.py")
BLOCKS = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/plugins.md").read_text("utf-8"), re.S)
IN_THE_WINDOW = """
import sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from explorer.analyses.results import Column, value_text
from explorer.parameters import Choice
from explorer.gui.main_window import MainWindow
from explorer.tasks.opening import OpenSources

def settle():
    while window.jobs.active or not window.workspace.isVisible():
        QApplication.processEvents()
        time.sleep(0.01)

window = MainWindow(QApplication([]))
window.show()
print(window.job_bar.text.text())
window.opener.open(OpenSources((Path(sys.argv[1]),), None))
settle()
window.workspace.navigation.buttons["Longest"].click()
settle()
page = window.workspace.page
page.table.row_visited.emit(0)
settle()
print(page.chart.chart.categories, window.workspace.reader.page.text)
window.close()
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    (source / "longest_documents").mkdir()
    for name, content in zip(FILES, BLOCKS, strict=True):
        (source / name).write_text(content, "utf-8")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    built = subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", source, source])
    if built.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("setuptools could not be fetched")
    wheels = source.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", site, *wheels], check=True)
    return site


@pytest.fixture
def site(installed, tmp_path):
    return Path(shutil.copytree(installed, tmp_path / "site"))


@pytest.fixture
def source(source_of):
    return source_of("One two.", "One two three four.", "One.", id=["a", "b", "c"])


def python(site, *words):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (site, ROOT)))}
    return subprocess.run(
        [sys.executable, *words],
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def longest(site, source):
    done = python(
        site, "-m", "explorer", "run", "longest", source, "--top", "2", "--format", "json"
    )
    return json.loads(done.stdout)["documents"]


def add_plugin(site, name, code):
    (site / name).mkdir()
    (site / name / "__init__.py").write_text(code)
    (about := site / f"{name}-1.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[corpus_explorer.features]\n{name} = {name}\n")


def test_it_is_short_and_found_by_the_command_and_python(site, source):
    assert "".join(BLOCKS).count("\n") < 60
    assert longest(site, source) == [{"id": "b", "words": 4}, {"id": "a", "words": 2}]
    script = "import explorer, sys; print(explorer.open_corpus(sys.argv[1]).run('longest', top=1)"
    assert python(site, "-c", script + "['documents'].rows())", source).stdout.strip() == str(
        [{"id": "b", "words": 4}]
    )


def test_it_has_a_page_though_another_plugin_is_broken(site, source):
    add_plugin(site, "broken", "import no_such_library")
    notice, shown = python(site, "-c", IN_THE_WINDOW, source).stdout.splitlines()
    assert "“broken” was left out: ModuleNotFoundError" in notice
    assert shown == "['b', 'a', 'c'] One two three four."


def test_each_faulty_plugin_is_named_and_costs_only_itself(site):
    declare = "from explorer.declaration import *\nFEATURE = Feature(Panel('P', (Entry({}),)){})"
    add_plugin(site, "exits", "raise SystemExit(3)")
    add_plugin(site, "taken", declare.format("'frequency', 'a:B'", ""))
    add_plugin(site, "codeless", declare.format("'new', 'a:B'", ""))
    add_plugin(site, "needy", declare.format("'new', 'a:B'", ", needs=('nothing',)"))
    done = python(site, "-m", "explorer", "run", "--help")
    assert re.findall("“(\\w+)” was left out", done.stderr) == [
        "codeless",
        "exits",
        "needy",
        "taken",
    ]
    assert "The documents with the most words." in done.stdout


def test_another_version_or_other_code_computes_again(site, source, home):
    def cached():
        assert longest(site, source)
        return len(list(home.rglob("*.result")))

    assert [cached(), cached()] == [1, 1]
    (about,) = site.glob("longest*.dist-info/METADATA")
    about.write_text(about.read_text().replace("Version: 1.0", "Version: 1.1"))
    assert cached() == 2
    (code := site / FILES[2]).write_text(code.read_text().replace("-words", "words"))
    assert longest(site, source)[0]["id"] == "c"


def edit(site, file, old, new):
    (path := site / file).write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "subcorpus.word_counts()",
            "1 / 0",
            "longest_documents failed: ZeroDivisionError.*line 18",
        ),
        ('view, "id")', 'view, "di")', "longest_documents failed: KeyError.*of analysis.py"),
        ("top: int", "width: int", "a parameter --width, which the command has too"),
    ],
)
def test_a_mistake_names_the_plugin_and_spares_the_help(site, source, tmp_path, old, new, message):
    edit(site, FILES[2], old, new)
    done = python(site, "-m", "explorer", "run", "longest", source, "--out", tmp_path / "a.svg")
    assert re.search(message, done.stderr)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert python(site, "-m", "explorer", "run", "--help").returncode == 0


def test_a_page_that_cannot_be_built_says_why(site, source):
    edit(site, FILES[1], '"analysis:Longest",', '"analysis:Longest", "page:Broken",')
    (site / "longest_documents/page.py").write_text(
        "from explorer.gui.pages.page import Page\n"
        "from longest_documents.analysis import Longest\n"
        "class Broken(Page):\n"
        "    analysis, title = Longest, 'Broken'\n"
        "    def lay_out(self): return 1 / 0\n"
    )
    script = IN_THE_WINDOW.partition("page.table")[0] + "print(page.message.detail.text())"
    done = python(site, "-c", f"{script}\nwindow.close()", source)
    assert "ZeroDivisionError('division by zero'), at line 5 of page.py" in done.stdout


def test_a_list_serves_as_choices_and_fractions_show_their_digits():
    assert Choice(["a", "b"]).labels == {"a": "a", "b": "b"}
    table = Table({Column("a", "A", "Help."): [0.3644, 2], Column("b", "B", "Help."): [1e3, 2]})
    assert [value_text(table.value(n, 0), table.columns[n]) for n in "ab"] == ["0.364", "1,000"]
