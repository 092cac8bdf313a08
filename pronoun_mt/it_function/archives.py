"""A published resource as its files, whether it is an archive, a folder or one file."""

import lzma
import tarfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from pronoun_mt.errors import InputError


def read_files(path: Path) -> dict[str, bytes]:
    """By name, without folders. Nothing is unpacked to disk."""
    if path.is_dir():
        return {file.name: file.read_bytes() for file in sorted(path.rglob("*")) if file.is_file()}
    if not tarfile.is_tarfile(path):
        return {path.name: path.read_bytes()}
    files = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if member.isfile() and (stream := archive.extractfile(member)):
                    files[Path(member.name).name] = stream.read()
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: damaged archive: {error}") from error
    return dict(sorted(files.items()))


def parse_xml(name: str, content: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise InputError(f"{name}: not valid XML: {error}") from error
