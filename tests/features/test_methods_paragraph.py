import re
from pathlib import Path

import explorer
from explorer.analyses.methods import literature
from explorer.cli import main
from explorer.registry import analysis_names, registered
from explorer.version import __version__


def test_every_analysis_is_described_and_every_work_is_cited():
    for name in analysis_names():
        own = registered(name)
        assert name in own.load(own.feature.methods)
    source = "".join(p.read_text("utf-8") for p in Path(explorer.__file__).parent.rglob("*.py"))
    source = re.sub(r'"\s*\n\s*f?"', "", source)
    assert [name for name in literature() if name not in source] == []


def test_the_paragraph_has_the_corpus_the_method_and_the_references(town, tmp_path, capsys):
    (tmp_path / "private").mkdir()
    town.export(tmp_path / "private" / "other.jsonl")
    options = {
        "where": "subject = weather",
        "rank_by": "log_ratio",
        "reference": tmp_path / "private" / "other.jsonl",
    }
    paragraph, notes, references = town.run("keywords", **options).methods.split("\n\n")
    words = [
        town.run("statistics", where=w)["summary"].value("words", 0)
        for w in (None, options["where"])
    ]
    for expected in (
        f"has {len(town)} documents with {words[0]:,} words, in English.",
        f"took the {town.count(options['where'])} documents with {words[1]:,} words where subject",
        "the default tokenizer",
        "ranked by log ratio (Hardie 2014)",
        f"Corpus Explorer {__version__}, with seed 1",
        "--rank-by “log_ratio”",
    ):
        assert expected in paragraph
    assert "private" not in paragraph + notes
    assert [line.split(",")[0] for line in references.split("\n")] == [
        "Benjamini",
        "Donner",
        "Hardie",
        "Lijffijt",
    ]
    assert main(["run", "frequency", str(town.ref.folder), "--methods-paragraph"]) == 0
    assert capsys.readouterr().out == town.run("frequency").methods + "\n"
