import gzip
import re
from itertools import accumulate
from random import Random

import numpy as np
import pytest

from explorer import ExplorerError
from explorer.corpus.query import find_query
from explorer.monitor import Monitor
from explorer.project.snapshots import snapshot
from tests.support import counts


def hits(corpus, **search):
    return corpus.run("concordance", **search)["summary"].value("hits", 0)


@pytest.mark.parametrize("language", ["zh", "ja", "th"])
def test_any_stretch_of_letters_finds_the_tokens_that_hold_it(corpus_of, shared_data, language):
    source = shared_data / "ud" / f"{language}_pud-first-300.conllu.gz"
    texts = re.findall(r"(?m)^# text = (.*)$", gzip.decompress(source.read_bytes()).decode())
    index, random = snapshot(corpus_of(*texts).ref).index, Random(1)
    words = index.words.take(index.tokens).to_pylist()
    text, ends = "".join(words), np.array(list(accumulate(map(len, words))))
    runs = re.findall("[\u4e00-\u9fff\u3041-\u3096\u30a1-\u30fa\u0e01-\u0e2e]+", " ".join(texts))
    for run in random.sample(runs, 60):
        start = random.randrange(len(run))
        phrase, expected = run[start : start + random.randint(1, 7)], {}
        for match in re.finditer(f"(?={phrase})", text):
            edges = [match.start(), match.start() + len(phrase) - 1]
            first, last = np.searchsorted(ends, edges, "right").tolist()
            documents = np.searchsorted(index.token_bounds, [first, last], "right")
            if documents[0] == documents[1]:
                expected.setdefault(first, last + 1)
        found = find_query(index, phrase, "norm", Monitor())
        assert dict(zip(found.starts.tolist(), found.ends.tolist(), strict=True)) == expected
        assert expected


def test_queries(corpus_of):
    corpus = corpus_of("我在北京大学学习。", "大学生用iPhone手机。", "北京", "大学")
    assert counts(corpus)["大学"] == hits(corpus, item="大学") == hits(corpus, cql='"大学"') == 2
    expected = {"大学": 3, "京大": 1, "北京 大学": 1, "北京|手机": 3, "iphone手": 1, "phone手": 0}
    expected |= {"北*": 2, "?学": 2, "学习。": 1, "大学 | iphone": 4}
    assert {query: hits(corpus, query=query) for query in expected} == expected
    with pytest.raises(ExplorerError, match="at most 1,000 characters"):
        hits(corpus, query="大" * 1001)


def test_words_that_the_user_has_split_are_found_as_they_are(corpus_of):
    corpus = corpus_of("大学 大学生 北京 大学", options={"tokenizer": "whitespace"})
    assert (hits(corpus, query="大学"), hits(corpus, query="北京大学")) == (2, 1)


def test_tibetan_syllables_are_words_and_make_phrases(corpus_of):
    corpus = corpus_of("བོད་སྐད་དང་བོད། བོད་སྐད།", options={"language": "bo"})
    assert (hits(corpus, query="བོད"), hits(corpus, query="བོད་སྐད་")) == (3, 2)
    assert counts(corpus, n=2)["བོད སྐད"] == 2


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_word_runs_over_the_end_of_a_full_line(corpus_of, end):
    text = "我们今天在北京大学学习中国历史和世界文化以及现代科学技术" * 2
    cuts = [f"{text[:cut]}{end}{text[cut:]}" for cut in range(21, 28)]
    whole = counts(corpus_of(text))
    assert counts(corpus_of(*cuts)) == {word: len(cuts) * count for word, count in whole.items()}
    assert counts(corpus_of(f"中{end}国")) == {"中": 1, "国": 1}
