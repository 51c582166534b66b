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
        ("en", "A title\n\n|One line\nand its next.\r\n\r\n|1. First\n|2. Second"),
        ("en", "all lower case . |it still splits ."),
        ("de", "Am 3. Mai kam z.B. Dr. Weiß bzw. Frau Roth. |Es gab Obst usw. |Dann ging er."),
        ("de", "1. Mai und 2. Juni sind frei. |Gut."),
        ("en", "Read chapter 1. |Then read chapter 2. |That is all."),
        ("en", "We need 1) eggs and 2) milk, e.g. The Best. |wow! |that is it"),
        ("bo", "བོད་སྐད། |ཡི་གེ།"),
        ("fr", "M. Roy dit : « Non ! » |Il part."),
        ("zh", "今天好。|你呢？|“好。”|走吧"),
        ("hi", "पानी ठंडा है। |घर चलो।"),
    ],
)
def test_examples(language, marked):
    assert is_split_as_marked(marked, language)


# One case for each of the 48 "Golden Rules" of Pragmatic Segmenter, in their order.
GOLDEN_RULES = """\
The tide turned. |Our boat lay dry.
Where is the key? |The door is shut.
Look at that! |It floats.
The harbour master is Ada K. Marsh.
The map is on p. 12.
Did Marsh and co. sail today?
We bought rope from Reed, Marsh & Co. last week.
Ask Marsh and co. |They sail daily.
We wrote to Reed, Marsh & Co. |It never answered.
The ferry passes Mt. Orrin at noon.
St. Anne's Quay is on 3rd st. by the crane.
This was Marsh Jr.'s boat.
She left the U.S.S.R. that winter.
Most fish goes to the U.K. |What about crabs?
Our nets come from the U.S. |How about yours?
He joined the U.S. Navy in spring.
They fished off the U.S. for a decade.
At 4 a.m. Mr. Reed set sail. |He came back at 9 P.M. |Mr. Reed then slept.
The catch made $250.00 at auction.
The catch made $250.00. |It was sold early.
She mends nets (Her father taught her as a child.) for the whole fleet.
Write to Harbour.Office@example.com. |We answer daily.
Tides are at: https://www.example.24.org/new-moon/high_water.html. |Please look.
He called back, 'The line is free.' he said.
He called back, "The line is free." he said.
He called back, "The line is free." |He let the rope go.
Ahoy!! |Welcome aboard.
Ahoy?? |Is anyone aboard?
Ahoy!? |Was that a bell?
Ahoy?! |Was that a bell?
1.) Check the hull |2.) Check the mast
1.) Check the hull. |2.) Check the mast.
1) Check the hull |2) Check the mast
1) Check the hull. |2) Check the mast.
1. Check the hull |2. Check the mast
1. Check the hull. |2. Check the mast.
• 9. Check the hull |• 10. Check the mast
⁃9. Check the hull |⁃10. Check the mast
a. Check the hull |b. Check the mast |c. Check the sails
The wreck lies at N°. 204.118.730. |That is far out.
She saw Oklahoma! at the pier theatre.
We row well, he and I. |Did you meet Otto I. Reed there?
The log says that “the wind fell away at dusk. . . .”
"Reed [...] took the outer channel [...]" (Marsh 31).
The entry breaks off at the word anchor . . . . |Another hand goes on.
We never saw land.... |She kept the helm.
It was not ... well, you know...look . . . the fact is . . . I never sailed.
The fog lifted . . . and we saw the cliffs. |. . . The crew cheered. . . .
""".splitlines()


def test_the_golden_rules():
    missed = [n for n, case in enumerate(GOLDEN_RULES, 1) if not is_split_as_marked(case, "en")]
    assert (len(GOLDEN_RULES), missed) == (48, [18, 48])


def is_split_as_marked(marked, language):
    pieces = [piece.encode() for piece in marked.split("|")]
    expected = [len(b"".join(pieces[:count])) for count in range(len(pieces))]
    return starts(marked.replace("|", ""), language) == expected


def test_lines_with_any_line_end(corpus_of):
    options = {"tokenizer": "whitespace", "sentences": "lines"}
    corpus = corpus_of("a. B\r\nc\rd\n\ne", options=options)
    assert tokens_of(corpus) == [[["a.", "B"], ["c"], ["d"], ["e"]]]


@pytest.mark.parametrize("tokenizer", ["default", "whitespace"])
def test_cutting_a_long_document_into_shards_changes_nothing(corpus_of, monkeypatch, tokenizer):
    text = sample_source("news").read_text(encoding="utf-8")[:60_000].replace("e ", "é ")
    text = text.replace(" and ", "\n1. One U.S. 2. Two 中文很好 3. Three ").replace(
        " of ", " 4. Of "
    )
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
