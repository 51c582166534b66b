"""Markdown: its text as rendered, and its front matter as fields."""

import re
import tomllib
from typing import Any

import yaml
from markdown_it import MarkdownIt

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.html_pages import from_html
from explorer.formats.limits import DEEPEST_MARKDOWN, too_deep
from explorer.formats.records import cells_of

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.*?\n)(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_PARSER = MarkdownIt("js-default", {"html": True, "breaks": True, "maxNesting": DEEPEST_MARKDOWN})


def _front_matter(fence: str, source: str) -> Any:
    if fence == "+++":
        return tomllib.loads(source)
    # The base loader builds nothing but strings, lists and mappings. Aliases could multiply those.
    depth = 0
    for event in yaml.parse(source, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            raise ValueError("aliases are not followed")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_MARKDOWN:
            raise too_deep("front matter's values", DEEPEST_MARKDOWN)
    return yaml.load(source, yaml.BaseLoader)


@text_reader
def read(text: str, options: ReadOptions) -> Contents:
    """A Markdown file as one document; front matter that does not parse stays in the text."""
    text, notes = with_line_feeds(text), []
    fields: Any = None
    if found := _FRONT_MATTER.match(text):
        try:
            fields = _front_matter(found[1], found[2])
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            cause = getattr(error, "problem", None) or error
            notes.append(f"The front matter was read as text, not as fields ({cause}).")
        if isinstance(fields, dict):
            text = text[found.end() :]
    tokens = _PARSER.parse(text)
    if any(token.level >= DEEPEST_MARKDOWN - 1 for token in tokens):
        raise too_deep("lists and quotations", DEEPEST_MARKDOWN)
    page = from_html(_PARSER.renderer.render(tokens, _PARSER.options, {}))
    cells = cells_of(fields if isinstance(fields, dict) else {})
    return Contents(
        page.texts, {name: [cell] for name, cell in cells}, notes=notes, parts=page.parts
    )
