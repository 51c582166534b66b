"""How the files of an EPUB refer to each other."""

import posixpath
import unicodedata
from urllib.parse import unquote


def path_key(path: str) -> str:
    """Books made where names have no case refer to their files in any."""
    return unicodedata.normalize("NFC", posixpath.normpath(path.replace("\\", "/"))).lower()


def resolved(folder: str, address: str) -> str:
    """The key of the file that an address in a folder leads to."""
    return path_key(posixpath.join(folder, unquote(address.partition("#")[0]))).lstrip("/")
