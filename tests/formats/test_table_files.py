import csv
import json
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pytest
from openpyxl.utils.escape import unescape

from explorer import ExplorerError
from explorer.formats.table_files import write_table_file

FORMULAS = ["=1+1", "+a", "-b", "@c", "\t=d"]
OTHERS = ['a "b",\tc\nd', " é中👍 ", "007", "'e", "<r><t>f</t></r>", "g\x01", "http://a.example"]
TEXTS = FORMULAS + OTHERS


def write(path, **columns):
    write_table_file(path, list(columns), [pa.table(columns)])
    return path


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t")])
def test_delimited_text_reads_back_with_formulas_made_inert(tmp_path, suffix, separator):
    path = write(tmp_path / f"a.{suffix}", **{"=text": TEXTS, "n": [-1.5] * len(TEXTS)})
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter=separator)
    assert header == ["'=text", "n"]
    assert rows == [[text, "-1.5"] for text in [*(f"'{f}" for f in FORMULAS), *OTHERS]]


def test_xlsx_holds_text_cells_numbers_and_dates(tmp_path):
    cells = list(openpyxl.load_workbook(write(tmp_path / "a.xlsx", text=TEXTS)).active["A"])[1:]
    assert [(unescape(cell.value), cell.data_type) for cell in cells] == [(t, "s") for t in TEXTS]
    path = write(tmp_path / "b.xlsx", n=[2, None], day=[date(2020, 1, 31), date(1789, 4, 30)])
    rows = list(openpyxl.load_workbook(path).active.values)[1:]
    assert rows == [(2, datetime(2020, 1, 31)), (None, "1789-04-30")]


def test_json_is_exact_with_null_for_the_undefined(tmp_path):
    path = write(tmp_path / "a.json", text=TEXTS, n=[float("inf")] * len(TEXTS))
    assert json.loads(path.read_bytes()) == [{"text": text, "n": None} for text in TEXTS]


def test_a_text_too_long_for_xlsx_is_refused_and_the_old_file_kept(tmp_path):
    (path := tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(ExplorerError, match=r"a\.xlsx.*row 2, column “text”.*CSV"):
        write(path, text=["short", "x" * 40_000])
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.xlsx", "old")]
