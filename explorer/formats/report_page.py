"""A report as one HTML page that needs no other file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from explorer.files import replacing

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1b2330;
  max-width: 56em; margin: 2em auto; padding: 0 1em }
section { margin: 2.5em 0; break-inside: avoid }
img { width: 100%; max-width: 46em }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 10px; border-bottom: 1px solid #e4e7ec;
  text-align: left; vertical-align: top }
.number { text-align: right }
.about { color: #586273; font-size: 13px; margin: 0.3em 0 }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


@dataclass(frozen=True)
class Pin:
    """A chart as a PNG in base 64, or a table as text. `about` says how it was made."""

    title: str
    about: dict[str, str]
    picture: str = ""
    headings: list[str] = field(default_factory=list)
    are_numbers: list[bool] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def _text(value: object) -> str:
    return escape(str(value))


def _section(pin: Pin) -> str:
    def line(tag: str, cells: list[str]) -> str:
        looks = (' class="number"' if each else ' dir="auto"' for each in pin.are_numbers)
        pairs = zip(looks, cells, strict=False)
        return "".join(["<tr>", *(f"<{tag}{a}>{_text(b)}</{tag}>" for a, b in pairs), "</tr>"])

    if pin.picture:
        body = [f'<img alt="{_text(pin.title)}" src="data:image/png;base64,{_text(pin.picture)}">']
    else:
        body = [
            "<table>",
            line("th", pin.headings),
            *(line("td", row) for row in pin.rows),
            "</table>",
        ]
    about = (
        f'<p class="about"><b>{_text(n)}:</b> {_text(text)}</p>' for n, text in pin.about.items()
    )
    return "\n".join([f"<section><h2>{_text(pin.title)}</h2>", *body, *about, "</section>"])


def write_report(path: Path, title: str, pins: Iterable[Pin]) -> None:
    """Write the pinned results, in order, as the sections of one HTML file, atomically."""
    parts = [
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{_text(title)}</title><style>{_STYLE}</style></head>",
        f"<body><h1>{_text(title)}</h1>",
        *map(_section, pins),
        "</body></html>\n",
    ]
    with replacing(path) as draft:
        draft.write_text("\n".join(parts), "utf-8", "replace")
