"""Reading zip files within the limits, as archives and as the wrapping of office documents."""

import io
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from explorer.formats.contents import Unreadable
from explorer.formats.limits import Allowance, check_file_size

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a newer document that has a password


def unpacked_size(archive: ZipFile) -> int:
    """The bytes that all members would take once unpacked, as the archive itself states."""
    return sum(member.file_size for member in archive.infolist())


def member_name(member: ZipInfo) -> str:
    """A member's path within the archive."""
    # macOS writes names in UTF-8 without setting the flag that says so.
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def check_member(member: ZipInfo) -> None:
    """Raise Unreadable if the member is encrypted, or is neither stored nor deflated."""
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("it is protected by a password. Unpack it first")
    # With other methods, zipfile does not stop at the size that the archive states.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("it is packed by an unusual method. Unpack it first")


def read_member(archive: ZipFile, member: ZipInfo | str) -> bytes:
    """A member's bytes; raises Unreadable if it is encrypted, oddly packed or too large."""
    member = archive.getinfo(member) if isinstance(member, str) else member
    check_member(member)
    check_file_size(member.file_size)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def open_office_file(data: bytes) -> ZipFile:
    """An office document's zip; refused if it is old, encrypted, damaged or unpacks too far."""
    if data.startswith(OLD_OFFICE):
        raise Unreadable(
            "it has a password or is in an old Office format. Save it again without a password, "
            "as .docx or .xlsx"
        )
    try:
        archive = ZipFile(io.BytesIO(data))
    except BadZipFile:
        raise Unreadable("it is damaged, cut short, or not of the kind its name says") from None
    Allowance(len(data)).spend(unpacked_size(archive))
    manifest = "META-INF/manifest.xml"
    if manifest in archive.namelist() and b"encryption-data" in read_member(archive, manifest):
        raise Unreadable("it is protected by a password. Save a copy without one")
    return archive
