from explorer import open_corpus
from tests.support import column, counts, write_files


def test_an_empty_heading_over_row_numbers_is_no_title(tmp_path):
    write_files(tmp_path, {"r.csv": '"","x"\n"1","the cat sat here"\n"2","the dog ran there"\n'})
    corpus = open_corpus(tmp_path / "r.csv")
    assert (corpus.notes, len(corpus)) == ((), 2)
    assert column(corpus.run("documents")["rows"], "x")[0] == "the cat sat here"


def test_a_licence_that_is_counted_is_pointed_out(tmp_path):
    book = "The owl sat.\n*** END OF THE PROJECT GUTENBERG EBOOK OWLS ***\nProject Gutenberg asks."
    write_files(tmp_path, {"a.txt": book})
    assert "--clean gutenberg" in open_corpus(tmp_path / "a.txt").notes[0]
    assert open_corpus(tmp_path / "a.txt", clean="gutenberg").notes == ()


def test_a_short_contraction_on_a_stop_list_hides_its_pieces(corpus_of):
    corpus = corpus_of("I'm en la casa de John's", options={"language": "es"})
    assert counts(corpus, stopwords=["es", "+I'm", "+John's"]).keys() == {"casa", "john", "'s"}
