import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import open_corpus
from explorer.annotation.passages import LONGEST_SENTENCE, Passage
from explorer.annotation.pipeline import pipeline
from explorer.project.snapshots import snapshot
from explorer.project.spacy_models import find_model
from tests.support import column, tokens_of


def annotated(corpus, **parameters):
    return corpus.run("annotations", **parameters)["tokens"].rows()


def is_forest(heads):
    """Heads count from 1, and every token reaches a root."""
    heads = np.array([0, *heads])
    reached = heads
    for _ in heads:
        reached = heads[reached]
    return not reached.any()


def test_where_the_tokens_agree_the_layers_are_spacys_own(corpus_of, english):
    text = "Barack Obama said that the mice weren't running in Paris on Monday."
    doc, answer = (
        spacy.load(english)(text),
        corpus_of(f"\n {text}".replace(" the ", "  the\n")).run("annotations"),
    )
    assert [
        (r["word"], r["lemma"], r["pos"], r["tag"], r["dep"], r["head"])
        for r in answer["tokens"].rows()
    ] == [
        (t.text, t.lemma_, t.pos_, t.tag_, t.dep_, str(0 if t.head == t else t.head.i + 1))
        for t in doc
    ]
    assert [(r["text"], r["label"]) for r in answer["entities"].rows()] == [
        (e.text, e.label_) for e in doc.ents
    ]
    assert column(answer["chunks"], "text") == [chunk.text for chunk in doc.noun_chunks]


def test_tokens_that_are_longer_or_shorter_than_spacys(corpus_of, english):
    corpus = corpus_of("The U.S. sold well-known text-books.")
    found = {row["word"]: row for row in annotated(corpus)}
    assert (found["text-books"]["lemma"], found["text-books"]["dep"]) == ("text-book", "dobj")
    assert found["well-known"]["lemma"] == "well-known"
    assert column(corpus.run("annotations")["entities"], "text") == ["U.S."]
    title, stop = annotated(corpus_of("Mr. Lee left."))[:2]
    assert (title["dep"], stop["dep"], stop["head"]) == ("compound", "punct", "1")
    spaced = annotated(
        corpus_of("They don't like mice, really.", options={"tokenizer": "whitespace"})
    )
    assert [(row["lemma"], row["pos"]) for row in spaced[1:4:2]] == [
        ("do", "AUX"),
        ("mouse", "NOUN"),
    ]


PIECES = [
    *[
        "The",
        "dog",
        "ran",
        "U.S.",
        "e.g.",
        "don't",
        "well-known",
        "a/b",
        "(x)",
        "3.5km",
        "東京",
        "🙂",
        "http://a.b/c?d",
    ],
    *" \n\t.,-'\xa0\0",
]


@pytest.mark.parametrize("tokenizer", ["default", "whitespace", "tweet"])
@settings(max_examples=60)
@given(text=st.lists(st.sampled_from([*PIECES, " ", " "]), min_size=1, max_size=25).map("".join))
def test_any_text_gets_a_value_for_each_token_and_a_tree_for_each_sentence(
    source_of, english, tokenizer, text
):
    index = snapshot(
        open_corpus(source_of("x", name="one.jsonl"), language="en", tokenizer=tokenizer).ref
    ).index
    passage, model = Passage.typed(text, index), find_model(str(english))
    layers = pipeline(model.folder, model.version).annotate(passage)
    for name in layers.keys() - {"feats"}:
        assert len(layers[name]) == len(passage.words)
        assert "" not in layers[name].to_pylist()
    if layers:
        heads = np.array(layers["head"].to_pylist(), int)
        assert all(map(is_forest, np.split(heads, np.flatnonzero(passage.opens)[1:])))


def test_a_document_past_spacys_limit_with_no_sentence_end(corpus_of, english):
    corpus = corpus_of(f"the old {'x' * 1_100_000} sails " + "and the boat drifts " * 700)
    rows = annotated(corpus)
    assert [row["word"] for row in rows] == tokens_of(corpus)[0][0]
    assert len(rows[2]["lemma"]) == 1_100_000
    assert is_forest([int(row["head"]) for row in rows])
    last = corpus.run("dependencies", sentence=999)
    assert len(last["tokens"]) == len(rows) % LONGEST_SENTENCE
    assert "This is part of a longer sentence." in last.notes


def test_german(source_of, downloads):
    (model,) = downloads("spacy", "de_core_news_sm").glob("de_core_news_sm-*")
    corpus = open_corpus(source_of("Die Kinder lasen in Berlin alte Bücher."), language="de")
    corpus.annotate(model)
    assert [(r["lemma"], r["pos"]) for r in annotated(corpus)[1:3]] == [
        ("Kind", "NOUN"),
        ("lesen", "VERB"),
    ]
    assert corpus.run("spans")["spans"].rows() == [
        {"item": "Berlin", "label": "LOC", "count": 1, "range": 1}
    ]
    relations = corpus.run("word-sketch", word="Bücher")["relations"].rows()
    assert [(r["relation"], r["item"]) for r in relations] == [
        ("Modifiers", "alt"),
        ("Object of", "lesen"),
    ]
    relations = corpus.run("word-sketch", word="lesen")["relations"].rows()
    assert [(r["relation"], r["item"], r["phrase"]) for r in relations[1:]] == [
        ("Phrases with in", "Berlin", "lasen in Berlin"),
        ("Subjects", "Kind", "Kinder lasen"),
    ]


@pytest.mark.parametrize(
    ("tokenizer", "text", "sentences"),
    [
        ("chinese", "我们喜欢北京。 他是学生。", ["我们 喜欢 北京 。", "他 是 学生 。"]),
        ("japanese", "私は学生です。\n東京に行く。", ["私 は 学生 です 。", "東京 に 行く 。"]),
    ],
)
def test_word_segmentation_at_import_and_in_queries(source_of, tokenizer, text, sentences):
    sentences = list(map(str.split, sentences))
    corpus = open_corpus(source_of(text, text * 900), tokenizer=tokenizer)
    assert tokens_of(corpus) == [sentences, sentences * 900]
    assert len(corpus.run("concordance", query="".join(sentences[0][1:3]))["lines"]) == 901
