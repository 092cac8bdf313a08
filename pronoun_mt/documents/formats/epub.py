"""EPUB books. The text of the pages and of the contents changes, and every other byte stays."""

import posixpath
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO
from urllib.parse import unquote

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.format import Format, Head, Write
from pronoun_mt.documents.formats.xhtml import read_page
from pronoun_mt.documents.formats.xml_tokens import read_tokens
from pronoun_mt.documents.languages import Language
from pronoun_mt.documents.reading import Line, LineError, encoding_of, printable
from pronoun_mt.errors import InputError

MAX_FILES = 20_000
MAX_BYTES = 500_000_000  # of everything, once unpacked
MAX_PAGE_BYTES = 20_000_000
MAX_TEXT_BYTES = 100_000_000  # of all pages
_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_PAGE_TYPES = ("application/xhtml+xml", "text/html", "application/x-dtbncx+xml")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class _Book:
    def __init__(self, raw: IO[bytes], name: str) -> None:
        self._name = name
        self._encodings: dict[str, str] = {}
        # A copy, because a zip file is read from its end, and the output may replace this one.
        self._copy = tempfile.TemporaryFile()  # noqa: SIM115
        while data := raw.read(1 << 20):
            self._copy.write(data)
            self._limit(self._copy.tell(), MAX_BYTES, "it is larger than")
        with self._reporting():
            self._zip = zipfile.ZipFile(self._copy)
        self._check_archive()
        self._pages = self._find_pages()
        sizes = (self._zip.getinfo(page).file_size for page in self._pages)
        self._limit(sum(sizes), MAX_TEXT_BYTES, "its text unpacks to more than")

    def blocks(self, language: Language) -> Iterator[Block]:
        """In reading order. Each page is a document."""
        for page in self._pages:
            with self._reporting(page):
                for index, block in enumerate(read_page(self._text(page), language)):
                    block.member, block.opens_document = page, index == 0
                    yield block

    @contextmanager
    def writing(self, stream: IO[bytes]) -> Iterator[Write]:
        pages: dict[str, bytearray] = {}
        changed: set[str] = set()

        def write(block: Block, text: str) -> None:
            pages.setdefault(block.member, bytearray()).extend(text.encode())
            if text != block.source:
                changed.add(block.member)

        yield write
        # Zipping straight into a pipe would put each size after its file, which EPUB forbids.
        with tempfile.TemporaryFile() as packed:
            if changed:
                self._pack(packed, {page: pages[page] for page in changed})
            book = packed if changed else self._copy
            book.seek(0)
            shutil.copyfileobj(book, stream)

    def _pack(self, target: IO[bytes], pages: dict[str, bytearray]) -> None:
        with zipfile.ZipFile(target, "w") as book:
            for old in sorted(self._zip.infolist(), key=lambda info: info.filename != "mimetype"):
                new = zipfile.ZipInfo(old.filename, old.date_time)
                new.external_attr = old.external_attr
                new.compress_type = (
                    zipfile.ZIP_STORED if old.filename == "mimetype" else old.compress_type
                )
                with self._reporting(old.filename), book.open(new, "w") as member:
                    if old.filename in pages:
                        text, encoding = pages[old.filename].decode(), self._encodings[old.filename]
                        member.write(text.encode(encoding, "xmlcharrefreplace"))
                    else:
                        with self._zip.open(old) as original:
                            shutil.copyfileobj(original, member)

    def _check_archive(self) -> None:
        """By the sizes that it declares, past which `zipfile` never unpacks."""
        members, names = self._zip.infolist(), set(self._zip.namelist())
        if _CONTAINER not in names:
            raise InputError(
                f"{self._name} is a zip archive, but no EPUB. Unpack it, or if it is a "
                "spreadsheet or a Word file, save it as CSV or as text"
            )
        if len(members) > MAX_FILES:
            raise InputError(f"{self._name}: it holds more than {MAX_FILES:,} files")
        self._limit(sum(info.file_size for info in members), MAX_BYTES, "it unpacks to more than")
        if len(names) < len(members):
            raise InputError(f"{self._name}: two of its files have the same name")
        usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if any(info.flag_bits & 1 or info.compress_type not in usual for info in members):
            raise InputError(f"{self._name}: it has a password, or is packed as no EPUB may be")

    def _find_pages(self) -> list[str]:
        """Those of the spine, and then the others, such as the contents."""
        packages = [root.get("full-path", "") for root in self._elements(_CONTAINER, "rootfile")]
        if not packages:
            raise InputError(f"{self._name}: {_CONTAINER} names no package")
        package, names = packages[0], set(self._zip.namelist())
        by_id = {
            item.get("id"): _path(posixpath.dirname(package), item.get("href", ""), names)
            for item in self._elements(package, "item")
            if item.get("media-type") in _PAGE_TYPES
        }
        spine = [item.get("idref") for item in self._elements(package, "itemref")]
        pages = list(dict.fromkeys(by_id[key] for key in [*spine, *by_id] if key in by_id))
        locked = self._elements(_ENCRYPTION, "cipherreference") if _ENCRYPTION in names else []
        if {unquote(item.get("URI", "")) for item in locked}.intersection(pages):
            raise InputError(f"{self._name}: its text is locked with DRM")
        if absent := [page for page in pages if page not in names]:
            raise InputError(f"{self._name}: it lists {printable(absent[0])}, which isn't in it")
        return pages

    def _elements(self, member: str, name: str) -> list[dict[str, str]]:
        """The attributes of each element of that name."""
        with self._reporting(member):
            tags = (x for x in read_tokens(self._text(member)) if x.kind == "start")
            return [tag.inside[-1].attributes for tag in tags if tag.name == name]

    def _text(self, member: str) -> str:
        size = self._zip.getinfo(member).file_size
        self._limit(size, MAX_PAGE_BYTES, f"{printable(member)} unpacks to more than")
        data = self._zip.read(member)
        self._encodings[member] = encoding_of(data, f"{self._name}, {printable(member)}")
        return data.decode(self._encodings[member])

    def _limit(self, size: int, limit: int, cause: str) -> None:
        if size > limit:
            raise InputError(f"{self._name}: {cause} the limit of {limit // 10**6} MB")

    @contextmanager
    def _reporting(self, member: str = "") -> Iterator[None]:
        place = f"{self._name}, {printable(member)}" if member else self._name
        try:
            yield
        except LineError as error:
            raise InputError(f"{place}, {error}") from None
        except KeyError:
            raise InputError(f"{place}: the book lacks this file") from None
        except _DAMAGE as error:
            raise InputError(f"{place}: damaged: {error}") from None


def _path(folder: str, href: str, names: set[str]) -> str:
    """An href is a URL, but some books write the file's name as it is."""
    quoted, literal = (posixpath.normpath(posixpath.join(folder, x)) for x in (unquote(href), href))
    return literal if literal in names and quoted not in names else quoted


def _refuse(lines: Iterable[Line], head: Head) -> Iterator[Block]:
    raise LineError(1, "an EPUB is a zip archive, and this isn't one; try --input-format prose")


EPUB = Format(
    "epub",
    _refuse,
    holds="An EPUB 2 or 3 book",
    ends_at="the end of each chapter's file",
    suffixes=(".epub",),
    stands_alone=True,
    unpack=_Book,
)
