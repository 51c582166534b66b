"""Importing many small files, and reading PDF and DOCX files on every core.

Usage: files.py FOLDER, where FOLDER holds mixed.jsonl, from whose words the files are made.
Each figure is the median of three fresh processes, with the files in the system's cache.
"""

import json
import os
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

from measuring import Report, in_fresh_process, medians, seconds

from explorer.monitor import Monitor

SMALL_FILES, SMALL_WORDS = 25_000, 100
DOCUMENTS, PAGES, PAGE_WORDS = {"pdf": 150, "docx": 500}, 20, 400


def passages(source: Path, length: int) -> Iterator[str]:
    with source.open(encoding="utf-8") as file:
        words = cycle([word for line in file for word in json.loads(line)["text"].split()])
    while True:
        yield " ".join(islice(words, length))


def write_small_files(source: Path, scratch: Path) -> None:
    with (scratch / "small.jsonl").open("w", encoding="utf-8") as together:
        for number, text in enumerate(islice(passages(source, SMALL_WORDS), SMALL_FILES)):
            path = scratch / "small" / f"{number // 1000:02}" / f"{number:05}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            print(json.dumps({"text": text}), file=together)


def write_docx(pages: list[str], path: Path) -> None:
    from docx import Document

    document = Document()
    for page in pages:
        paragraph = document.add_paragraph()
        for run in textwrap.wrap(page, 40, drop_whitespace=False):  # as editing leaves them
            paragraph.add_run(run).italic = False
    document.save(str(path))


def write_pdf(pages: list[str], path: Path) -> None:
    import ctypes

    import pypdfium2 as pdfium
    from pypdfium2 import raw

    document = pdfium.PdfDocument.new()
    for text in pages:
        page = document.new_page(612, 792)
        for number, line in enumerate(textwrap.wrap(text, 90)):
            item = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 11)
            characters = ctypes.c_char_p(f"{line}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(item, ctypes.cast(characters, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 50, 740 - 14 * number)
            raw.FPDFPage_InsertObject(page, item)
        page.gen_content()
    document.save(path)


def write_documents(source: Path, folder: Path, write: Callable[[list[str], Path], None]) -> None:
    """Copies of one document, since no reader keeps anything from one file to the next."""
    folder.mkdir()
    first = folder / f"0.{folder.name}"
    write(list(islice(passages(source, PAGE_WORDS), PAGES)), first)
    for number in range(1, DOCUMENTS[folder.name]):
        first.with_stem(str(number)).write_bytes(first.read_bytes())


def importing(source: str) -> float:
    from explorer import open_corpus

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        return seconds(lambda: open_corpus(source))


def reading_bytes(source: str) -> float:
    def read_all() -> None:
        for folder, _, names in os.walk(source):
            for name in names:
                with open(os.path.join(folder, name), "rb") as file:
                    file.read()

    return seconds(read_all)


def reading(source: str, cores: str) -> float:
    from explorer.corpus.options import ReadOptions
    from explorer.formats.contents import Unreadable
    from explorer.formats.reading import read_files
    from explorer.formats.sources import list_files

    monitor = Monitor(int(cores))

    def read_all() -> None:
        for _, outcome in read_files(list_files([Path(source)], monitor), ReadOptions(), monitor):
            if isinstance(outcome, Unreadable):
                raise outcome

    return seconds(read_all)


def measured(*arguments: object) -> float:
    return medians([in_fresh_process("files.py", *arguments) for _ in range(3)])["seconds"]


def compare(folder: Path, report: Report) -> None:
    source, cores = folder / "mixed.jsonl", Monitor().threads
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_small_files(source, scratch)
        small = scratch / "small"
        base = measured("importing", scratch / "small.jsonl") + measured("reading_bytes", small)
        report.within(
            "25,000 files / JSON Lines and their bytes", measured("importing", small), base, 3
        )
        for kind, write in {"pdf": write_pdf, "docx": write_docx}.items() if cores > 1 else ():
            write_documents(source, scratch / kind, write)
            every, one = (measured("reading", scratch / kind, n) for n in (cores, 1))
            title = f"{DOCUMENTS[kind]} {kind.upper()} files: {cores} cores / one"
            report.faster(title, every, one, 1.4)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (importing, reading_bytes, reading)}
    if sys.argv[1] in steps:
        print(json.dumps({"seconds": steps[sys.argv[1]](*sys.argv[2:])}))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)
