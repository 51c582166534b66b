import re

import pytest

from explorer.corpus import scan_file
from explorer.corpus.languages import abbreviations
from explorer.corpus.scanner import scan_words
from explorer.corpus.sentences import find_breaks
from explorer.project.samples import sample_source
from tests.support import tokens_of


def starts(text, language="en"):
    data = text.encode()
    return find_breaks(data, scan_words(data)).settle(abbreviations(language)).tolist()


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Dr. Lee paid 3.50 in the U.S. today. |Was it fair? |Mr. Ray says so."),
        ("en", "He left the U.S. |Then he met J. A. Smith of Acme Inc. in May."),
        ("en", '"Stop!" he said. |"Why?" |She left (at once.) |Fine.'),
        ("en", "See fig. 3 and No. 5. |The answer is no. |Really."),
        ("en", "Well... maybe not... |Who knows?! |Nobody. |see example.com now"),
        ("en", "A title\n\n|One line\nand its next.\r\n\r\n|1. First\n2. Second"),
        ("en", "all lower case . |it still splits ."),
        ("de", "Am 3. Mai kam z.B. Dr. Weiß bzw. Frau Roth. |Es gab Obst usw. |Dann ging er."),
        ("fr", "M. Roy dit : « Non ! » |Il part."),
        ("zh", "今天好。|你呢？|“好。”|走吧"),
        ("hi", "पानी ठंडा है। |घर चलो।"),
    ],
)
def test_examples(language, marked):
    pieces = [piece.encode() for piece in marked.split("|")]
    expected = [len(b"".join(pieces[:count])) for count in range(len(pieces))]
    assert starts(marked.replace("|", ""), language) == expected


def test_lines_with_any_line_end(corpus_of):
    options = {"tokenizer": "whitespace", "sentences": "lines"}
    corpus = corpus_of("a. B\r\nc\rd\n\ne", options=options)
    assert tokens_of(corpus) == [[["a.", "B"], ["c"], ["d"], ["e"]]]


@pytest.mark.parametrize("tokenizer", ["default", "whitespace"])
def test_cutting_a_long_document_into_shards_changes_nothing(corpus_of, monkeypatch, tokenizer):
    text = sample_source("news").read_text(encoding="utf-8")[:60_000].replace("e ", "é ")
    whole = corpus_of(text, "End.", options={"tokenizer": tokenizer})
    monkeypatch.setattr(scan_file, "SHARD_BYTES", 331)
    assert tokens_of(corpus_of(text, "End.", options={"tokenizer": tokenizer})) == tokens_of(whole)


def test_against_the_gold_sentences_of_the_web_treebank(shared_data):
    """Web text has many sentences with no final mark, so recall is taken over those with one."""
    source = (shared_data / "ud" / "en_ewt-ud-dev.conllu").read_text(encoding="utf-8")
    gold, marked, text = set(), set(), b""
    for sentence in re.findall(r"^# text = (.*)$", source, re.MULTILINE):
        gold.add(len(text))
        if re.search(rb"[.?!][\"')]* $", text[-8:]):
            marked.add(len(text))
        text += sentence.encode() + b" "
    found = set(starts(text.decode()))
    assert len(found & gold) / len(found) > 0.96
    assert len(found & marked) / len(marked) > 0.96
