import shutil

import numpy as np
import pytest

from explorer import ExplorerError, open_corpus
from explorer.analyses.base import Request
from explorer.analyses.embeddings import embed
from explorer.analyses.encoders.card import knows_language
from explorer.analyses.encoders.embedder import Embedder
from explorer.corpus.scope import EVERYTHING
from explorer.corpus.subcorpus import Subcorpus
from explorer.engine.cache import ResultCache
from explorer.engine.runner import Runner
from explorer.errors import Cancelled
from explorer.features.clusters.analysis import Clusters
from explorer.monitor import Monitor
from explorer.project.library import cache_folder, models_folder
from explorer.project.snapshots import snapshot
from explorer.project.stored import delete_corpus
from tests.support import column


def vectors(corpus, model, monitor=None):
    runner = Runner(monitor or Monitor(), ResultCache(cache_folder()))
    return embed(
        Subcorpus.of(snapshot(corpus.ref), EVERYTHING, runner),
        str(model),
        runner,
        any_language=False,
    )


def test_cosines_are_those_that_sentence_transformers_publishes(corpus_of, minilm):
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    found = vectors(corpus_of(*texts, "?!"), minilm)
    assert (found @ found.T)[np.triu_indices(3, 1)] == pytest.approx(
        [0.666, 0.105, 0.141], abs=0.03
    )
    assert not found[3].any()


def test_the_end_of_a_long_document_counts(corpus_of, minilm):
    start, end = (
        "The boat sailed out of the harbour. " * 100,
        "She played the violin sonata. " * 300,
    )
    whole, first, last = vectors(corpus_of(start + end, start, end), minilm)
    assert whole @ last > whole @ first


def test_texts_with_no_word_in_common_cluster_by_meaning(corpus_of, minilm):
    texts = [
        "a dog barked",
        "my puppy howls",
        "the hound growls",
        "stocks fell",
        "share prices dropped",
    ]
    answer = corpus_of(*texts).run("clusters", k=2, embeddings=minilm)
    assert column(answer["documents"], "cluster") == [1, 1, 1, 2, 2]


def test_a_stopped_job_resumes_and_a_damaged_store_is_survived(corpus_of, minilm):
    corpus = corpus_of(*(f"Report {number}. " + "The tide rose. " * 900 for number in range(6)))

    class Stopping(Monitor):
        def __init__(self, after):
            super().__init__(1)
            self.after, self.shards = after, 0

        def report(self, message, fraction):
            self.shards += message == "Embedding"
            if self.shards > self.after:
                raise Cancelled

    with pytest.raises(Cancelled):
        vectors(corpus, minilm, Stopping(2))
    resumed = vectors(corpus, minilm, rest := Stopping(99))
    (store,) = cache_folder().glob("*.sqlite")
    store.write_bytes(b"nonsense" * 999)
    assert (vectors(corpus, minilm, whole := Stopping(99)) == resumed).all()
    assert 0 < rest.shards < whole.shards


def test_an_english_model_is_refused_for_german_unless_the_user_insists(source_of, minilm):
    corpus = open_corpus(source_of("Der Hund bellt.", "Die Katze schläft."), language="de")
    with pytest.raises(ExplorerError, match="not known to cover German"):
        corpus.run("clusters", embeddings=minilm)
    assert len(corpus.run("clusters", embeddings=minilm, any_language=True)["documents"]) == 2


@pytest.mark.parametrize(
    ("card", "known"),
    [
        ("language:\n- de\n- no", {"de", "no"}),
        ("language: en", {"en"}),
        ("language: [multilingual, de]", {"de"}),
        ("base_model: maker/paraphrase-multilingual-MiniLM", {"de", "no", "en"}),
        ("language: [nb]\nlanguage_bcp47: [de-AT]", {"de", "no"}),
        ("model-index:\n- name: [\n  x: 1\nlanguage: de", {"de"}),
        ("language: [", {"en"}),
    ],
)
def test_languages_come_from_the_models_card(tmp_path, card, known):
    (tmp_path / "README.md").write_text(f"---\n{card}\n---")
    assert {code for code in ("de", "no", "en") if knows_language(tmp_path, code)} == known


def test_only_a_script_that_names_the_model_downloads_it(town, minilm):
    request = Request(town.ref, EVERYTHING, Clusters(k=2, embeddings="minilm"))
    with pytest.raises(ExplorerError, match="not on this computer"):
        Runner(Monitor(), None).answer(request)
    assert not models_folder().exists()
    assert town.run("clusters", k=2, embeddings="minilm")["summary"].value("clusters", 0) == 2


def test_a_damaged_or_missing_model_is_named(town, minilm, tmp_path):
    with pytest.raises(ExplorerError, match="holds tokenizer"):
        town.run("map", embeddings=tmp_path)
    shutil.copy(minilm / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(ExplorerError, match="cannot be used"):
        town.run("map", embeddings=tmp_path)


def test_a_text_is_embedded_once_whoever_asks(source_of, minilm, monkeypatch):
    seen, real = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda s, t, *rest: seen.extend(t) or real(s, t, *rest))
    corpus = open_corpus(source_of("a dog", "a cat", "a dog", name="a.jsonl"), language="en")
    first = vectors(corpus, minilm)
    corpus = open_corpus(source_of("a hen", "a cat", "a dog", name="a.jsonl"), language="en")
    assert (vectors(corpus, minilm)[1:] == first[1:]).all()
    corpus.searcher(ranking="meaning", embeddings=minilm)
    assert seen == ["a dog", "a cat", "a hen"]
    delete_corpus(corpus.ref.folder)
    assert not list(cache_folder().glob("*.sqlite"))
