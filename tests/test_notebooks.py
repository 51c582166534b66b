import base64
import io

import lxml.html
import pandas as pd
import pytest
from PIL import Image

from explorer import ExplorerError, open_corpus


def test_a_list_of_strings_opens_and_keeps_its_work():
    texts = ["one two", "", "=two\r\nthree", "42"]
    open_corpus(texts).set_field("mine", "x", where="contains two")
    frame = open_corpus(tuple(texts)).run("documents")["documents"].to_pandas()
    assert frame["text"].str.split().tolist() == [text.split() for text in texts]
    assert frame["mine"].notna().tolist() == [True, False, True, False]


def test_a_data_frame_keeps_its_columns_and_their_kinds():
    frame = pd.DataFrame(
        {
            "body": ["red fox runs far", "blue hen", None],
            "year": [1990, None, 2001],
            "day": pd.to_datetime(["2020-01-02", "2020-03-04", None]),
            "kind": pd.Categorical(["a", "b", "a"]),
            "mixed": [1, "x", None],
        },
        index=pd.Index(["p", "q", "r"], name="id"),
    )
    corpus = open_corpus(frame, text_column="body")
    assert corpus.fields == {"year": "number", "day": "date", "kind": "text", "mixed": "text"}
    found = corpus.run("documents", where="day < 2020-02").to_pandas()["documents"]
    assert found[["id", "text", "year", "day"]].to_numpy().tolist() == [
        ["p", "red fox runs far", 1990, frame["day"]["p"]]
    ]


def test_a_list_of_files_or_numbers_is_refused(source_of):
    with pytest.raises(ExplorerError, match="name files"):
        open_corpus([str(source_of("a"))])
    with pytest.raises(ExplorerError, match="must be a string"):
        open_corpus([1, 2])


def test_a_report_stands_alone_and_keeps_text_as_text(corpus_of, tmp_path, qapp):
    (stops := tmp_path / "stops.txt").write_text("w3")
    hostile = '<script>alert(1)</script><img src="x">'
    texts = " ".join(f"w{n}" for n in range(150)), hostile
    corpus = corpus_of(*texts, kind=["a", hostile], options={"keep_markup": True})
    corpus.run("statistics").pin()
    corpus.clear_report()
    words = corpus.run("frequency", where="kind = a", seed=7, stopwords=stops)
    stops.unlink()
    words.pin("frequency")
    corpus.run("documents").pin()
    corpus.run("field-values").pin(title=hostile)
    corpus.exclude("kind = a")
    corpus.save_report(tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    words, documents, chart = (page := lxml.html.fromstring(text)).xpath("//section")
    for expected in (
        "Scope: kind = a (1 document)",
        "Seed: 7",
        "= stops.txt",
        "The first 100 of 149",
    ):
        assert expected in words.text_content()
    assert documents.xpath(".//td/text()").count(hostile) == 2
    assert (chart.findtext("h2"), page.xpath("//script"), str(tmp_path) in text) == (
        hostile,
        [],
        False,
    )
    (source,) = page.xpath("//@src|//@href")
    assert Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))).width > 1000
