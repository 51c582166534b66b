from datetime import date

import pandas as pd
import pytest

from explorer import ExplorerError, open_corpus
from tests.support import column, rows_of, write_files


def values(corpus, name):
    return [row[name] for row in rows_of(corpus)]


@pytest.fixture
def survey(source_of):
    def save(order=range(4), **more):
        fields = {
            "sex": ["f", "F", "female", "m"],
            "age": [17, 18, 100, None],
            "day": ["2019-12-31", "2020-01-01", "2021-06-01", None],
            "tags": [["a", "b"], ["b"], [], ["c"]],
        } | more
        texts = ["The fox ran.", "A hen sat.", "An owl hooted.", "The cow slept."]
        ordered = {name: [cells[n] for n in order] for name, cells in fields.items()}
        return open_corpus(
            source_of(*(texts[n] for n in order), name="a.jsonl", **ordered), language="en"
        )

    return save


def test_an_edited_cell_keeps_its_type_follows_its_text_and_leaves_the_original(survey):
    corpus = survey()
    corpus.edit("age", 40.5, where="contains cow")
    corpus.edit("age", None, where="contains fox")
    corpus.edit("day", "31.01.2024", where="contains cow")
    corpus.edit("tags", "x; y", where="contains owl")
    with pytest.raises(ExplorerError, match="needs a number, not “old”"):
        corpus.edit("age", "old", where="contains cow")
    corpus = survey(order=[3, 2, 1, 0])
    assert values(corpus, "age") == [40.5, 100, 18, None]
    assert (values(corpus, "day")[0], values(corpus, "tags")[1]) == (date(2024, 1, 31), ["x", "y"])
    rows = corpus.run("documents")["rows"]
    assert (column(rows, "age"), column(rows, "age (edited)")[0]) == ([None, 100, 18, 17], 40.5)


def test_merged_values_hold_for_later_files_scopes_and_cached_results(survey, source_of):
    corpus = survey()
    corpus.save_scope("women", "not sex in (m) and sex in (f, F, female)")
    assert len(corpus.run("field-values", field="sex")["groups"]) == 4
    corpus.rename_values("sex", ["f", "F"], "female")
    corpus.rename_values("tags", "a", "b")
    corpus.rename_values("age", 100, "very old")
    assert len(corpus.run("field-values", field="sex")["groups"]) == 2
    corpus.add(source_of("A ewe grazed.", sex=["F"]))
    assert (values(corpus, "sex"), corpus.count("saved women")) == (
        ["female"] * 3 + ["m", "female"],
        4,
    )
    assert (values(corpus, "tags")[0], values(corpus, "age")[:3]) == (
        ["b"],
        ["17", "18", "very old"],
    )
    with pytest.raises(ExplorerError, match="has no value “x”"):
        corpus.rename_values("sex", "x", "y")


def test_a_renamed_value_of_ones_own_can_be_given_again(survey):
    corpus = survey()
    corpus.set_field("mine", "a")
    corpus.rename_values("mine", "a", "b")
    corpus.set_field("mine", "a", where="contains fox")
    assert values(corpus, "mine") == ["a", "b", "b", "b"]


def test_bins_are_those_of_pandas_and_keep_their_order(source_of):
    ages = list(range(0, 120, 7))
    corpus = open_corpus(source_of(*["text"] * len(ages), age=ages), language="en")
    corpus.bin("age", [7, 30, 100])
    labels = ["under 7", "7–29", "30–99", "100 and over"]
    assert values(corpus, "age group") == list(
        pd.cut(ages, [-1, 7, 30, 100, 999], right=False, labels=labels)
    )
    assert column(corpus.run("field-values", field="age group")["groups"], "group") == labels
    corpus.edit("age", 31, where="age = 0")
    assert values(corpus, "age group")[0] == "30–99"
    with pytest.raises(ExplorerError, match="lowest to the highest"):
        corpus.bin("age", [30, 7], "other")


def test_dates_fall_into_bins_and_a_rule_that_no_longer_fits_is_named(survey):
    corpus = survey()
    corpus.bin("day", [2020, "2021-06"], "period")
    assert values(corpus, "period") == [
        "before 2020",
        "2020 to before 2021-06",
        "from 2021-06",
        None,
    ]
    corpus = survey(day=["soon", "later", "never", "now"])
    assert ("period" in corpus.fields, "not in use: the field “period”" in corpus.notes[0]) == (
        False,
        True,
    )
    assert "period" in survey().fields


def test_a_join_on_any_field_is_that_of_pandas(source_of, tmp_path):
    left = pd.DataFrame({"person": [7, 3, 7, 12, None], "text": list("abcde")})
    right = pd.DataFrame({"size": [1, 2, 3], "Code": [3, 7, 9], "income": [10.5, 20.0, None]})
    right.assign(Code=["003", " 7", "9"]).to_csv(table := tmp_path / "people.csv", index=False)
    corpus = open_corpus(source_of(*left.text, person=[7, 3, 7, 12, None]), language="en")
    assert corpus.join(table) == "3 of 5 documents have a row. No document has: 9."
    expected = left.merge(right, "left", left_on="person", right_on="Code")
    found = corpus.run("documents")["documents"].to_pandas()
    pd.testing.assert_frame_equal(found[["size", "income"]], expected[["size", "income"]])
    table.unlink()
    corpus.add(source_of("f", person=[9]))
    corpus.delete_field("income")
    assert (values(corpus, "size")[-1], "income" in corpus.fields) == (3, False)


def test_a_join_refuses_to_choose_between_two_rows(survey, tmp_path):
    table = write_files(tmp_path, {"t.csv": "sex,label\nf,woman\nm,man\nF,girl\n"}) / "t.csv"
    with pytest.raises(ExplorerError, match="different rows for “f”"):
        survey().join(table, on="sex", column="sex")


@pytest.mark.parametrize(
    ("files", "names", "expected"),
    [
        (
            ["1789-Washington.txt", "1801-Jefferson.txt", "1837-Van Buren.txt"],
            ["year", "who"],
            {"year": [1789, 1801, 1837], "who": ["Washington", "Jefferson", "Van Buren"]},
        ),
        (
            ["P03_f_2020-01-31.txt", "P12_m_2021-12-01.txt", "notes.txt"],
            ["number", "number", None, "day", "day", "day"],
            {"number": ["P03", "P12", None], "day": [date(2020, 1, 31), date(2021, 12, 1), None]},
        ),
        (
            ["a/talk01.txt", "b/chat22.txt"],
            [None, "kind", "n"],
            {"kind": ["talk", "chat"], "n": [1, 22]},
        ),
    ],
)
def test_fields_from_the_pieces_of_file_names(tmp_path, files, names, expected):
    corpus = open_corpus(write_files(tmp_path / "in", dict.fromkeys(files, "text")), language="en")
    corpus.fields_from_names(*names)
    assert {name: values(corpus, name) for name in expected} == expected


def test_removed_documents_are_in_nothing_until_they_are_brought_back(survey):
    corpus = survey()
    corpus.remove("contains fox")
    corpus = survey(order=[1, 0, 2, 3])
    assert (len(corpus), corpus.excluded, corpus.count("contains fox")) == (3, 0, 0)
    corpus.remove(None)
    assert len(corpus) == 4


def test_edits_wait_for_a_renamed_column_and_follow_a_renamed_field(source_of, tmp_path):
    corpus = open_corpus(source_of("fox", "hen", name="a.jsonl", who=["Ann", "Bob"]))
    corpus.rename_values("who", "Ann", "P1")
    corpus.save_scope("first", "who = P1")
    corpus = open_corpus(source_of("fox", "hen", name="a.jsonl", person=["Ann", "Bob"]))
    assert "not in use: your edit of “who”" in corpus.notes[0]
    with pytest.raises(ExplorerError, match=r"rename that field\. Or drop its edits"):
        corpus.share(tmp_path / "a.zip")
    corpus.rename_field("person", "who")
    corpus.rename_field("who", "speaker")
    assert (values(corpus, "speaker"), corpus.count("saved first"), corpus.notes) == (
        ["P1", "Bob"],
        1,
        (),
    )
    corpus.share(tmp_path / "a.zip")
    assert rows_of(open_corpus(tmp_path / "a.zip")) == rows_of(corpus)
    corpus.drop_edits("speaker")
    assert values(corpus, "speaker") == ["Ann", "Bob"]


def test_an_odd_cell_costs_a_field_neither_its_type_nor_its_ranges(survey, source_of):
    corpus = survey()
    corpus.bin("age", [18])
    corpus.add(source_of("a", "b", "c", age=[20, "refused", 5]))
    assert (corpus.fields["age"], values(corpus, "age")[4:]) == ("number", [20, None, 5])
    assert "left missing for not being a number, such as “refused”" in " ".join(corpus.notes)
    assert column(corpus.run("documents")["rows"], "age")[5] == "refused"
    groups = values(survey(age=[17, "refused", 30, 40]), "age group")
    assert groups[:3] == ["under 18", None, "18 and over"]
