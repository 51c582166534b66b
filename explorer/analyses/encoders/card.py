"""What a model's files say of its languages, and of the prefixes that it expects."""

import re
from pathlib import Path
from typing import Any, Literal

from explorer.project.embedding_models import model_settings

# A text is compared with others of its kind, as in clustering, or is one side of a search.
Role = Literal["text", "query", "document"]
_PROMPT_NAMES = {
    "text": ("clustering",),
    "query": ("query", "retrieval-query"),
    "document": ("document", "passage", "corpus", "retrieval-document"),
}
_E5_PREFIXES = {"text": "query: ", "query": "query: ", "document": "passage: "}
_E5 = re.compile(r"\be5-(small|base|large)\b(?!\S*-instruct)")


def _card(folder: Path) -> tuple[dict[str, Any], str]:
    """Its metadata and its whole text."""
    import yaml

    path = folder / "README.md"
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    head = re.match(r"---\s*\n(.*?)\n---", text, re.DOTALL)
    # Thousands of lines of benchmark results are slow to parse.
    wanted = re.sub(r"(?m)^model-index:.*(\n[ -].*)*", "", head[1]) if head else ""
    try:
        return dict(yaml.load(wanted, yaml.BaseLoader)), text
    except (yaml.YAMLError, TypeError, ValueError):
        return {}, text


def _names(folder: Path, about: dict[str, Any]) -> str:
    return f"{folder.resolve().name} {about.get('base_model', '')}".lower()


def knows_language(folder: Path, language: str) -> bool:
    """By the model's card. One that names no language is taken for English."""
    about, _ = _card(folder)
    codes = set()
    for key in ("language", "language_bcp47"):
        listed = about.get(key) or []
        for tag in [listed] if isinstance(listed, str) else listed:
            codes.add(re.split("[-_]", str(tag).lower())[0])
    if codes <= {"multilingual"}:
        return language == "en" or bool(codes) or "multilingual" in _names(folder, about)
    return language in codes or (language == "no" and "nb" in codes)


def prefix(folder: Path, role: Role) -> str:
    """The model's prompt for the role. The e5 models state theirs only on their cards."""
    config = model_settings(folder / "config_sentence_transformers.json")
    prompts = {name.lower(): text for name, text in (config.get("prompts") or {}).items() if text}
    for name in (*_PROMPT_NAMES[role], str(config.get("default_prompt_name")).lower()):
        if name in prompts:
            return str(prompts[name])
    about, text = _card(folder)
    is_e5 = _E5.search(_names(folder, about)) or ('"query: "' in text and '"passage: "' in text)
    if is_e5 or prompts.get("query") == _E5_PREFIXES["query"]:
        return _E5_PREFIXES[role] if role == "text" or not prompts else ""
    return ""
