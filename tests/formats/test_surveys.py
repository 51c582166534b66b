"""Qualtrics, SPSS and Stata files, and a document for each answer. The answers are invented."""

import csv
import io
import json
import struct
import subprocess
import sys

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from explorer import open_corpus
from explorer.cli import main
from tests.formats.making import read, refusal
from tests.support import rows_of

CHANGE = ["Keep the library open later.", "Parking costs far too much here.", "No", "No"]
ELSE = ["Thank you for asking.", "No", "", "No"]
TICKED = [
    "By the number nine bus,On foot along the quay",
    "On foot along the quay,In a neighbour's car",
    "By the number nine bus,In a neighbour's car",
    "By the number nine bus,On foot along the quay,In a neighbour's car",
]
NAMES = ["StartDate", "Status", "ResponseId", "Q1", "Q2", "Q3", "Q4"]
WORDING = ["Start Date", "Response Type", "Response ID", "Age?", "How do you come?"]
WORDING += ["What would you change?\n\nBe specific.", "Anything else?"]
CODES = ["startDate", "status", "_recordId", "QID1_TEXT", "QID2", "QID3_TEXT", "QID4_TEXT"]
ANSWERS = [
    [f"2024-01-0{n + 1} 10:00:00", "IP Address", f"R_{n}abc", str(30 + 5 * n), *own]
    for n, own in enumerate(zip(TICKED, CHANGE, ELSE, strict=True))
]
LAYOUTS = {
    "three rows": [NAMES, WORDING, [json.dumps({"ImportId": code}) for code in CODES], *ANSWERS],
    "single quotes": [NAMES, WORDING, [str({"ImportId": code}) for code in CODES], *ANSWERS],
    "two rows": [NAMES, WORDING, *ANSWERS],
    "german": [NAMES, ["Anfangsdatum", "Antworttyp", "Antwort-ID", *WORDING[3:]], *ANSWERS],
    "legacy": [["V1", *NAMES[3:]], ["ResponseID", *WORDING[3:]], *(row[2:] for row in ANSWERS)],
    "questions only": [row[3:] for row in (NAMES, WORDING, *ANSWERS)],
}


def delimited(rows, separator=","):
    csv.writer(written := io.StringIO(), delimiter=separator).writerows(rows)
    return written.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVED = {
    "a.csv": delimited,
    "a.tsv": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "a.xlsx": workbook,
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_qualtrics_layouts(layout, name):
    contents = read(name, SAVED[name](LAYOUTS[layout]))
    assert (contents.texts, list(map(int, contents.columns["Q1"]))) == (CHANGE, [30, 35, 40, 45])
    assert contents.labels["Q3"] == "What would you change? Be specific."
    assert "V1" not in contents.columns
    assert "Other open questions are fields: Q4." in contents.notes[1]


@pytest.mark.parametrize("first", [0, 3])
def test_a_survey_whose_wording_was_deleted_keeps_its_first_response(first):
    assert len(read("a.csv", delimited(row[first:] for row in (NAMES, *ANSWERS))).texts) == 4


@pytest.fixture
def survey(tmp_path):
    def saved(rows=ANSWERS, **options):
        (tmp_path / "a.csv").write_text(delimited([NAMES, WORDING, *rows]), newline="")
        return open_corpus(tmp_path / "a.csv", language="en", **options)

    return saved


def test_labels_are_stored_listed_and_shared(survey, tmp_path, capsys):
    corpus = survey()
    corpus.rename_field("Q1", "age")
    (tmp_path / "more.csv").write_text("text,ward\nAnother answer,north\n")
    corpus.add(tmp_path / "more.csv")
    assert open_corpus(corpus.ref.folder, tokenizer="whitespace").labels["age"] == "Age?"
    assert main(["run", "documents", str(corpus.ref.folder), "--table", "fields"]) == 0
    assert "Anything else?" in capsys.readouterr().out
    corpus.share(tmp_path / "a.zip", remove="else")
    labels = open_corpus(tmp_path / "a.zip").labels
    assert (labels["age"], labels["Q4"]) == ("Age?", "Anything ?")


def test_each_answer_can_be_a_document(survey):
    corpus = survey(by_question=True)
    rows = rows_of(corpus)
    assert [row["id"] for row in rows] == ["1#Q3", "1#Q4", "2#Q3", "2#Q4", "3#Q3", "4#Q3", "4#Q4"]
    assert [rows[1][name] for name in ("text", "question", "wording", "Q1")] == [
        *(ELSE[0], "Q4", "Anything else?", 30)
    ]
    assert "1 empty answer" in corpus.notes[-1]


def test_answers_in_any_table_are_named_by_its_ids():
    table = "id,question,a,b\nx,kept,Yes,No\ny,kept,,\n"
    contents = read("a.csv", table, by_question=True, text_column=("a", "b"))
    assert (contents.rows, contents.columns["respondent"]) == (["x#a", "x#b"], ["x", "x"])
    assert contents.columns["question"] == ["a", "b"]
    assert "leaves out 1 respondent" in contents.notes[-1]


def marked(corpus):
    return [(row["ResponseId"], row.get("question")) for row in rows_of(corpus) if row["mine"]]


def test_work_stays_with_its_respondent_and_its_question(survey):
    survey(text_column="Q4").set_field("mine", "yes", where="id = 4")
    both = {"by_question": True, "text_column": ("Q3", "Q4")}
    assert marked(survey(**both)) == [("R_3abc", "Q4")]
    assert marked(survey(ANSWERS[:0:-1], **both)) == [("R_3abc", "Q4")]
    assert marked(survey([*ANSWERS[:3], [*ANSWERS[3][:-1], ""]], **both)) == []
    assert marked(survey(**both)) == [("R_3abc", "Q4")]


def test_work_does_not_pass_to_the_same_answer_to_another_question(survey):
    survey(by_question=True, text_column=("Q2", "Q4")).set_field("mine", "x", where="Q1 = 45")
    assert marked(survey(by_question=True, text_column=("Q2", "Q3"))) == [("R_3abc", "Q2")]


def test_work_does_not_pass_when_another_question_becomes_the_text(survey):
    survey(text_column="Q4").set_field("mine", "x", where="Q1 = 45")
    assert marked(survey(text_column="Q3")) == []


FRAME = {"SEX": [1.0, 2, 9, 1], "SCALE": [1.0, 3, 4, 7], "Q3": CHANGE}
VALUES = {"SEX": {1: "Female", 2: "Male", 9: "Refused"}, "SCALE": {1: "Never", 7: "Always"}}
LABELS = {"SEX": "Your sex", "SCALE": "How often?", "Q3": "What would you change?"}


@pytest.mark.parametrize("name", ["a.sav", "A.ZSAV"])
def test_spss(tmp_path, name):
    pyreadstat.write_sav(
        pd.DataFrame(FRAME),
        path := tmp_path / name,
        column_labels=LABELS,
        variable_value_labels=VALUES,
        missing_ranges={"SEX": [9]},
        compress=name.endswith("ZSAV"),
    )
    corpus = open_corpus(path, language="en")
    assert [(row["text"], row["SEX"], row["SCALE"]) for row in rows_of(corpus)] == list(
        zip(CHANGE, ["Female", "Male", None, "Female"], [1, 3, 4, 7], strict=True)
    )
    assert corpus.labels == {"SEX": "Your sex", "SCALE": "How often? (1 = Never; 7 = Always)"}


def test_spss_portable(tmp_path):
    pyreadstat.write_por(pd.DataFrame(FRAME), tmp_path / "a.por", column_labels=LABELS)
    contents = read("a.por", (tmp_path / "a.por").read_bytes())
    assert (contents.texts, contents.labels) == (CHANGE, LABELS)


def stata(version):
    frame = pd.DataFrame({"sex": pd.Categorical(["Female", "Male", None, "Male"]), "q3": CHANGE})
    frame.to_stata(
        saved := io.BytesIO(), write_index=False, version=version, variable_labels={"sex": "Who?"}
    )
    return saved.getvalue()


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_as_pandas_writes_it(version):
    contents = read("a.dta", stata(version))
    assert (contents.texts, contents.labels) == (CHANGE, {"sex": "Who?"})
    assert contents.columns == {"sex": ["Female", "Male", None, "Male"]}


def test_stata_is_read_without_pandas(tmp_path):
    (path := tmp_path / "a.dta").write_bytes(stata(118))
    script = (
        "import sys; sys.modules['pandas'] = None; from tests.formats.making import read;"
        "assert len(read('a.dta', open(sys.argv[1], 'rb').read()).texts) == 4"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


def test_damaged_and_oversized_statistics_files_are_refused():
    data = stata(114)
    assert "past the limit" in refusal("a.dta", data[:6] + struct.pack("<i", 10**9) + data[10:])
    assert "damaged" in refusal("a.sav", b"not a data file at all")
