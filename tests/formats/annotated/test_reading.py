import conllu
import pytest

from explorer import ExplorerError, open_corpus
from tests.support import column, counts, layers_of, rows_of, tokens_of, write_files


@pytest.fixture
def read(tmp_path):
    def open_text(name, text, **options):
        return open_corpus(write_files(tmp_path, {name: text}) / name, **options)

    return open_text


def tabbed(text):
    return "\n".join(
        line if line[:1] in "#<" else line.replace(" ", "\t") for line in text.split("\n")
    )


CONLLU = tabbed("""# newdoc
1-2 du _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case _ _
2 le le DET _ _ 3 det _ _
3 U.S. U.S. PROPN NNP _ 0 root _ SpaceAfter=No
3.1 gone go VERB _ _ _ _ _ _
4 ! ! PUNCT . _ 3 punct _ _

# newdoc
1-2 can't _ _ _ _ _ _ _ _
1 ca can AUX MD _ 0 root _ _
2 n't not PART RB _ 1 advmod _ _
""")


def test_conllu_ranges_and_empty_nodes_are_not_tokens(read):
    corpus = read("a.conllu", "\ufeff" + CONLLU.replace("\n", "\r\n"))
    assert tokens_of(corpus) == [[["de", "le", "U.S.", "!"]], [["ca", "n't"]]]
    assert [row["text"] for row in rows_of(corpus)] == ["du U.S.!", "can't"]
    assert counts(corpus, attribute="tag") == {"NNP": 1, ".": 1, "MD": 1, "RB": 1}
    assert counts(corpus, attribute="lemma").keys() == {"de", "le", "U.S.", "can", "not"}
    assert "1 empty node" in corpus.notes[0]
    assert tokens_of(read("a.conll", CONLLU)) == tokens_of(corpus)


@pytest.mark.parametrize(
    ("query", "attribute", "expected"),
    [("u.s.", "norm", "U.S."), ("can not", "lemma", "can't"), ("adp * prop*", "pos", "du U.S.")],
)
def test_searching_gold_tokens_and_layers(read, query, attribute, expected):
    lines = read("a.conllu", CONLLU).run("concordance", query=query, match=attribute)["lines"]
    assert column(lines, "match") == [expected]


def test_the_web_treebank_agrees_with_the_conllu_library(shared_data):
    path = shared_data / "ud" / "en_ewt-ud-dev.conllu"
    sentences, corpus = conllu.parse(path.read_text(encoding="utf-8")), open_corpus(path)
    gold = [[token for token in each if isinstance(token["id"], int)] for each in sentences]
    assert [s for d in tokens_of(corpus) for s in d] == [[t["form"] for t in s] for s in gold]
    for name, key in (("pos", "upos"), ("dep", "deprel"), ("head", "head")):
        assert layers_of(corpus)[name] == [str(token[key]) for each in gold for token in each]
    text, end = "\n".join(row["text"] for row in rows_of(corpus)), 0
    for each in sentences:
        end = text.index(each.metadata["text"], end) + len(each.metadata["text"])
    assert end == len(text)


VERTICAL = tabbed("""<corpus>
<doc id="a &amp; b" year='1990'>
<p>
<s>
Cats cat NNS
<g/>
&lt; &lt; SYM
</s>
</p>
<p>
<name>
Ran run VBD
</name>
</p>
</doc>
<doc id="c">
<\t<\tSYM
</doc>
</corpus>""")


def test_vertical_text(read):
    corpus = read("a.vrt", VERTICAL, columns="word,lemma,tag")
    assert rows_of(corpus) == [
        {"id": "a & b", "text": "Cats<\n\nRan", "year": 1990},
        {"id": "c", "text": "<", "year": None},
    ]
    assert tokens_of(corpus) == [[["Cats", "<"], ["Ran"]], [["<"]]]
    assert layers_of(corpus)["lemma"] == ["cat", "<", "run", "<"]
    assert len(corpus.run("documents", per="name")["documents"]) == 1


def test_unnamed_vertical_columns_are_numbered_and_said_to_be(read):
    corpus = read("a.vrt", VERTICAL)
    assert counts(corpus, attribute="column3")["SYM"] == 2
    assert "word,column2,column3" in " ".join(corpus.notes)


def test_word_tag_text(read):
    corpus = read("a.txt", "A/DT 1/2/CD and\\/or/CC\nStop/VB now\n", read_as="pos")
    assert tokens_of(corpus) == [[["A", "1/2", "and/or"], ["Stop", "now"]]]
    assert layers_of(corpus) == {"tag": ["DT", "CD", "CC", "VB", ""]}
    assert "1 token had no tag" in corpus.notes[0]
    assert layers_of(read("b.pos", "A_DT fox_NN")) == {"tag": ["DT", "NN"]}
    chunked = read("c.pos", "=====\n\n[ A/DT fox/NN ]\nran/VBD ./. \n[ It/PRP ]\nhid/VBD ./.\n")
    assert tokens_of(chunked) == [[["A", "fox", "ran", "."], ["It", "hid", "."]]]


def test_chunk_files(read):
    start = "-DOCSTART- -X- O\n\n"
    corpus = read("a.conll", f"{start}A DT B-NP\n# # I-NP\n\nGo VB B-VP\n{start}Hi UH O")
    assert tokens_of(corpus) == [[["A", "#"], ["Go"]], [["Hi"]]]
    assert layers_of(corpus)["chunk"] == ["B-NP", "I-NP", "B-VP", "O"]


def test_trees_keep_their_traces_outside_the_tokens(read):
    tree = "( (S (NP (-NONE- *)) (VP (VB Go) (-LRB- -LRB-) (NP (NN a\\/b)) (NP (-NONE- *T*)))))"
    corpus = read("a.mrg", f"*x* a notice\n{tree}\n(X (UH Hi))")
    assert tokens_of(corpus) == [[["Go", "(", "a/b"], ["Hi"]]]
    assert layers_of(corpus)["tree"] == [
        "((S(NP(-NONE- *))(VP *",
        "*",
        "(NP *)(NP(-NONE- *T*)))))",
        "(X *)",
    ]


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("a.conllu", "1\ta\n\nplain words\n", {}, "sentence 2"),
        ("a.vrt", "a\tb\n", {"columns": "word,lemma,tag"}, "2 columns, but 3"),
        ("a.vrt", "a\tb\n", {"columns": "form,tag"}, "one must be word"),
        ("a.conll", "a DT O\nb NN\n", {}, "line 2 has 2 columns"),
        ("a.pos", "just plain words", {}, "no tag"),
        ("a.mrg", "(S (NP (NN fox)", {}, "never closed"),
        ("a.mrg", "(S (NN fox))\n)", {}, "line 2"),
    ],
)
def test_damage_is_named(read, name, text, options, cause):
    with pytest.raises(ExplorerError, match=f"{name}.*{cause}"):
        read(name, text, **options)


def test_plain_and_annotated_files_mix_and_a_tokenizer_changes_only_the_plain(tmp_path):
    files = {"a.txt": "Dr. No. It's", "b.pos": "No./NN It's/PRP", "c.txt": "End."}
    corpus = open_corpus(write_files(tmp_path / "in", files))
    assert tokens_of(corpus) == [
        [["Dr", ".", "No", "."], ["It", "'s"]],
        [["No.", "It's"]],
        [["End", "."]],
    ]
    again = open_corpus(corpus.ref.folder, tokenizer="whitespace")
    assert layers_of(again) == {"tag": ["", "", "", "NN", "PRP", ""]}
    assert "2 documents without tag values." in again.run("frequency", attribute="tag").notes


def test_a_missing_layer_says_where_to_get_it(town):
    with pytest.raises(ExplorerError, match=r"no attribute “lemma”.*CoNLL-U"):
        counts(town, attribute="lemma")


@pytest.mark.parametrize("root", ["file", "text", "corpus", "vertical"])
@pytest.mark.parametrize("indent", ["", "  "])
def test_a_root_around_vertical_documents_gives_them_its_attributes(read, root, indent):
    inner = (f'{indent}<doc id="{word}">\n{word}\n{indent}</doc>\n' for word in ("owl", "hen"))
    text = f'<?xml version="1.0"?>\n<{root} id="f">\n{"".join(inner)}</{root}>\n'
    assert rows_of(read("a.vert", text)) == [
        {"id": word, "text": word, f"{root}_id": "f"} for word in ("owl", "hen")
    ]


def test_file_marks_vertical_documents_where_nothing_else_does(read):
    corpus = read("a.vrt", '<file id="a">\nowl\n</file>\n<file id="b">\nhen\n</file>\n')
    assert rows_of(corpus) == [{"id": "a", "text": "owl"}, {"id": "b", "text": "hen"}]
