"""Documents as CoNLL-U or vertical text, in a form that the readers give back unchanged."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from xml.sax.saxutils import escape

import numpy as np

from explorer.algorithms.strings import slices
from explorer.corpus.annotation import Annotation
from explorer.formats.annotated import conllu, vertical
from explorer.formats.annotated.composing import escaped
from explorer.formats.annotated.field_text import field_text
from explorer.formats.contents import Cell

_ENTITIES = {
    character: entity for entity, character in vertical.ENTITIES.items() if character != "'"
}


@dataclass(frozen=True)
class Written:
    """A document taken apart for writing. `fields` start with its id."""

    fields: dict[str, Cell]
    lead: str
    words: list[str]
    gaps: list[str]
    sentences: list[range]
    layers: dict[str, list[str]]

    @classmethod
    def of(cls, text: bytes, annotation: Annotation, fields: dict[str, Cell]) -> "Written":
        """Cut a text into its tokens and the gaps between, dropping fields with no value."""
        data, starts, ends = np.frombuffer(text, np.uint8), annotation.starts, annotation.ends
        lead, *gaps = slices(data, np.append(0, ends), np.append(starts, len(data))).to_pylist()
        return cls(
            {name: value for name, value in fields.items() if value is not None},
            lead,
            slices(data, starts, ends).to_pylist(),
            gaps,
            [range(*pair) for pair in pairwise([*annotation.sentences.tolist(), len(starts)])],
            {name: values.to_pylist() for name, values in annotation.layers.items()},
        )

    def spacing(self, token: int) -> str:
        """Empty where the gap is the one that a reader assumes."""
        gap = self.gaps[token]
        if gap == ("" if token == len(self.gaps) - 1 else " "):
            return ""
        return f"SpacesAfter={escaped(gap)}" if gap else vertical.NO_SPACE


def _name(name: str) -> str:
    """A field's or layer's name, with what would end it percent-encoded."""
    return re.sub(r"""[\s=%"'<>/]""", lambda c: "".join(f"%{b:02X}" for b in c[0].encode()), name)


def _conllu_token(document: Written, token: int, number: int) -> Iterator[str]:
    layers = {name: values[token] for name, values in document.layers.items()}
    if multiword := layers.pop("multiword", ""):
        span, _, form = multiword.partition(" ")
        yield "\t".join([f"{number}-{number + int(span)}", form, *"________"])
    standard = [layers.pop(name, "") or "_" for name in conllu.LAYERS.values()]
    misc = [document.spacing(token)]
    if not token and document.lead:
        misc.append(f"SpacesBefore={escaped(document.lead)}")
    misc += [f"{conllu.LAYER_PREFIX}{escaped(n)}={escaped(v)}" for n, v in layers.items() if v]
    form = " ".join(document.words[token].split())  # the format has no way to write a line break
    yield "\t".join([str(number), form, *standard, "_", "|".join(filter(None, misc)) or "_"])


def conllu_lines(document: Written) -> Iterator[str]:
    """Yield a document's CoNLL-U lines, without line ends, with its fields as comments."""
    for name, value in document.fields.items():
        key = "newdoc id" if name == "id" else conllu.FIELD_PREFIX + _name(name)
        yield f"# {key} = {field_text(value)}"
    if not document.words:
        yield from [f"# {conllu.BLANK_TEXT} = {escaped(document.lead)}", ""]
    for count, sentence in enumerate(document.sentences, start=1):
        text = "".join(document.words[token] + document.gaps[token] for token in sentence)
        yield f"# sent_id = {_name(document.fields['id'])}-{count}"
        yield f"# text = {' '.join(text.split())}"
        for number, token in enumerate(sentence, start=1):
            yield from _conllu_token(document, token, number)
        yield ""


def vertical_header(layers: list[str]) -> str:
    """The comment that opens a VRT file and names its columns."""
    names = " ".join(["word", *map(_name, layers), vertical.SPACES])
    return f"<!-- #vrt positional-attributes: {names} -->"


def vertical_lines(document: Written) -> Iterator[str]:
    """Yield a document's lines of vertical text: a token to a line, in text and s tags."""
    fields = document.fields | ({vertical.LEAD: document.lead} if document.lead else {})
    pairs = (f'{_name(n)}="{escape(field_text(v), _ENTITIES)}"' for n, v in fields.items())
    yield f"<text {' '.join(pairs)}>"
    for sentence in document.sentences:
        yield "<s>"
        for token in sentence:
            cells = [values[token] or "_" for values in document.layers.values()]
            cells = [document.words[token], *cells, document.spacing(token) or "_"]
            yield "\t".join(escape(cell, _ENTITIES).replace("&quot;", '"') for cell in cells)
        yield "</s>"
    yield "</text>"
