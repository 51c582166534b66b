"""The choices that decide how sources become a corpus."""

import codecs
from dataclasses import dataclass
from typing import Any

from explorer.corpus.languages import language_code
from explorer.corpus.tokenizers import TOKENIZERS
from explorer.errors import ExplorerError
from explorer.parameters import Choice, Declared, Kind, Several, parameter


class Language(Kind):
    metavar = "CODE"

    def read(self, given: Any) -> str:
        return language_code(given) if super().read(given) else ""


class Encoding(Kind):
    metavar = "NAME"

    def read(self, given: Any) -> str:
        try:
            "a".encode(super().read(given) or "utf-8")
        except (LookupError, UnicodeError):
            raise ValueError("must be an encoding such as utf-8 or cp1252") from None
        return codecs.lookup(given).name if given else ""


@dataclass(frozen=True, kw_only=True)
class IndexOptions(Declared):
    """How text is tokenised. These can change with no need for the sources."""

    language: str = parameter(
        "",
        Language(),
        "Language",
        "Decides the abbreviations, stop list and stemmer. By default, found from the text.",
    )
    tokenizer: str = parameter(
        "default", Choice(TOKENIZERS), "Tokenizer", "How the text is split into tokens."
    )
    token_pattern: str = parameter(
        "", Kind(), "Token pattern", "For the regex tokenizer: what one token looks like."
    )
    sentences: str = parameter(
        "auto",
        Choice({"auto": "By punctuation", "lines": "One per line"}),
        "Sentences",
        "Where sentences end.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tokenizer == "regex" and not self.token_pattern:
            raise ExplorerError(r"The regex tokenizer needs a token pattern, such as \w+.")
        if self.tokenizer != "regex" and self.token_pattern:
            raise ExplorerError("A token pattern needs the regex tokenizer (--tokenizer regex).")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Declared):
    """How files are read."""

    text_column: tuple[str, ...] = parameter(
        (),
        Several(Kind()),
        "Text column",
        "The column of a table that holds the text; several are joined. By default, found.",
    )
    sheet: str = parameter(
        "", Kind(), "Sheet", "The sheet of a workbook. By default, the one with the most text."
    )
    encoding: str = parameter(
        "", Encoding(), "Encoding", "The encoding of text files. By default, found for each file."
    )


@dataclass(frozen=True, kw_only=True)
class ImportOptions(IndexOptions, ReadOptions):
    pass
