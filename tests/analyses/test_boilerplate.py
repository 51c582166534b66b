from random import Random

import pytest

from explorer.analyses.boilerplate import bare_texts
from explorer.corpus.subcorpus import Subcorpus
from explorer.engine.runner import Runner
from explorer.monitor import Monitor
from explorer.project.snapshots import snapshot
from tests.support import column

DISCLAIMER = "This message is confidential, and meant only for the person to whom it is sent."


@pytest.fixture
def bodies():
    random = Random(1)
    words = [f"{a}{b}{c}" for a in "bdklmprt" for b in "aeiou" for c in ("ng", "sh", "ft")]
    return [" ".join(random.sample(words, random.randrange(1, 12))) for _ in range(150)]


def bare(corpus):
    every = Subcorpus.everything(snapshot(corpus.ref))
    return bare_texts(every, Runner(Monitor(), None), addresses=True, boilerplate=True)


@pytest.mark.parametrize(
    "forms",
    [
        ["{} Sent from my telephone", "{}", "{}"],
        ["RT @someone: {} https://example.org/a", "{}"],
        ["What went well? {}", "What went badly? {}", "Other remarks: {}"],
        ["The thing that matters most is {}"],
        [f"{{}} Yours, the help desk. {DISCLAIMER}", f"{DISCLAIMER} {{}}", "{}"],
    ],
    ids=lambda forms: forms[0][:16],
)
def test_what_is_wrapped_around_texts_is_taken_off(corpus_of, bodies, forms):
    texts = [forms[n % len(forms)].format(body) for n, body in enumerate(bodies)]
    assert bare(corpus_of(*texts)) == bodies


def test_what_many_people_say_is_no_boilerplate(corpus_of, bodies):
    said = "The price of the monthly ticket is far too high for me"
    texts = [said] * 40 + [f"{said} {body}" for body in bodies[:12]]
    texts += [f"The {body}" for body in bodies] + [f"The bus is late {b}" for b in bodies[:20]]
    assert bare(corpus_of(*texts)) == texts


def test_only_clusters_and_topics_leave_it_out_by_default(corpus_of, bodies):
    corpus = corpus_of(
        *(f"{body}. Best wishes" if n % 2 else body for n, body in enumerate(bodies))
    )

    def terms(**options):
        return column(corpus.run("document-matrix", **options)["terms"], "term")

    assert set(terms()) - set(terms(boilerplate="drop")) == {"best", "wish"}
    note = "Boilerplate such as “Best wishes” is left out of 75 documents."
    assert note in corpus.run("clusters", k=2).notes
    assert note in corpus.run("topics", k=2, model="nmf").notes
    assert note not in corpus.run("clusters", k=2, boilerplate="keep").notes
