import errno
import os
import sys

import pytest

from explorer import open_corpus
from explorer.files import patiently
from explorer.project.stored import stored_corpora
from tests.project.systems import run_on
from tests.support import counts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="simulates the others")


def test_a_corpus_on_a_read_only_volume_opens_for_reading(themes, tmp_path):
    folder = tmp_path / "volume" / "a.corpus"
    open_corpus(themes, to=folder, language="en").set_field("mine", "yes", where="theme = sea")
    code = f"""
import numpy as np
from explorer.analyses.base import Request
from explorer.features.clusters.analysis import Clusters
from explorer.corpus.scope import EVERYTHING
from explorer.project.work import store_selection
from explorer.tasks.editing import Keep
corpus = open_corpus({str(folder)!r})
print(corpus.count("mine = yes"), corpus.count(store_selection(corpus.ref, np.arange(7))))
request = Request(corpus.ref, EVERYTHING, Clusters(k=3))
runner = corpus.run("documents").runner
print(len(runner.answer(request)["clusters"]), Keep((request,), if_writable=True).run(runner))
other = open_corpus({str(folder)!r}, tokenizer="whitespace")
again = open_corpus({str(themes)!r}, to={str(folder)!r}, language="en")
print(other.count("mine = yes"), again.ref == corpus.ref)
for each in (corpus, other):
    print(refusal(each.set_field, "mine", "no"), refusal(each.add, {str(themes)!r}), sep="\\n")
"""
    printed = run_on("read-only", folder.parent, code)
    assert printed[:3] == ["60 7", "3 []", "60 True"]
    assert ["open for reading only" in line for line in printed[3:]] == [True] * 4


@pytest.mark.parametrize("system", ["windows", "fat"])
def test_a_week_of_work_needs_nothing_that_the_system_forbids(system, source_of, home, tmp_path):
    first, second = source_of("fox", "hen", name="a.jsonl"), source_of("owl", name="b.jsonl")
    code = f"""
import os
from pathlib import Path
from explorer.project.stored import delete_corpus, stored_corpora
first, second, shared = {str(first)!r}, {str(second)!r}, {str(tmp_path / "shared.zip")!r}
held = [corpus := open_corpus(first, language="en")]
corpus.set_field("mine", "yes", where="contains hen")
held.append(corpus.run("documents"))
corpus.add(second)
held.append(corpus.run("documents"))
corpus.withdraw(second)
corpus.add(second)
Path(first).write_text('{{"text": "hen"}}')
corpus = open_corpus(first, language="en")
corpus.share(shared)
print(len(corpus), corpus.count("mine = yes"), open_corpus(shared).count("mine = yes"))
delete_corpus(corpus.ref.folder)
print(len(stored_corpora()), open_corpus(first, language="en").fields)
"""
    assert run_on(system, os.path.commonpath([home, tmp_path]), code) == ["2 1 1", "1 {}"]
    assert len(stored_corpora()) == len(list(home.glob("*/*.corpus"))) == 2
    assert counts(open_corpus(first, language="en")) == {"hen": 1}


def test_on_windows_opening_is_tried_again_though_its_error_has_no_code(monkeypatch):
    refusals = [PermissionError(errno.EACCES, "Permission denied")] * 3

    def opening():
        if refusals:
            raise refusals.pop()
        return "opened"

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        with pytest.raises(PermissionError):
            patiently(opening)
        patch.setattr(sys, "platform", "win32")
        assert patiently(opening) == "opened"
