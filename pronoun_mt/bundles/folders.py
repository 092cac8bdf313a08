"""Writing and opening a folder whose `manifest.json` says what it is and vouches for its files."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from pronoun_mt.documents.writing import temporary_sibling
from pronoun_mt.errors import InputError

MANIFEST = "manifest.json"
FORMAT_VERSION = 1
BUILT_IN = Path(__file__).parent / "built_in"


@dataclass(frozen=True)
class Folder:
    path: Path
    manifest: Mapping[str, Any]

    def file(self, name: str) -> Path:
        if name not in self.manifest["files"]:
            raise InputError(f"{self.path} is damaged: its manifest doesn't list {name}")
        return self.path / name

    def checksums(self, *names: str) -> dict[str, str]:
        return {name: self.manifest["files"][name] for name in names}

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report contents that don't fit together, as after an edit by hand, as damage."""
        try:
            yield
        except (LookupError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
            cause = f"no {error}" if isinstance(error, KeyError) else str(error).splitlines()[0]
            raise InputError(f"{self.path} is damaged: {cause}") from error


def built_in_names() -> list[str]:
    return sorted(manifest.parent.name for manifest in BUILT_IN.glob(f"*/{MANIFEST}"))


def find_model(name: str | Path) -> str | Path:
    """A built-in name, or else an absolute path, either of which holds in another process."""
    built_in = built_in_names()
    if name in built_in:
        return name
    if not Path(name).exists():
        raise InputError(f"{name} is neither a folder nor a built-in model ({', '.join(built_in)})")
    return Path(name).absolute()


def model_path(name: str | Path) -> Path:
    # Joining an absolute path replaces what stands before it.
    return BUILT_IN / find_model(name)


def open_model(name: str | Path, kind: str) -> Folder:
    """A bundle, by path or by built-in name."""
    return open_folder(model_path(name), kind)


def digest_of(model: str | Path) -> str:
    """The checksums of a model's files. It may be a built-in name, any folder, or one file."""
    path = model_path(model)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return " ".join(sha256(file) for file in files if file.is_file())


def open_folder(path: Path, kind: str) -> Folder:
    manifest = read_manifest(path)
    if manifest["kind"] != kind:
        raise InputError(f'{path} is of kind "{manifest["kind"]}", and "{kind}" is needed here')
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {manifest['format_version']}, and this release reads "
            f"up to {FORMAT_VERSION}; upgrade pronoun-mt"
        )
    for name, digest in manifest["files"].items():
        if Path(name).name != name or (path / name).resolve().parent != path.resolve():
            raise InputError(f"{path} names a file outside its folder: {name}")
        if not (path / name).is_file():
            raise InputError(f"{path} is damaged: {name} is missing")
        if sha256(path / name) != digest:
            raise InputError(f"{path} is damaged: {name} doesn't match its checksum")
    return Folder(path, manifest)


def read_manifest(path: Path) -> dict[str, Any]:
    if not (path / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if path.exists() else "it doesn't exist"
        raise InputError(f"{path} is not a model or prepared data: {cause}")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged: {MANIFEST} is not valid JSON") from None
    match manifest:
        case {"kind": str(), "format_version": int(), "files": dict()}:
            return dict(manifest)
    raise InputError(f"{path} is damaged: {MANIFEST} needs a kind, a format_version and files")


def check_replaceable(path: Path, kind: str) -> None:
    """Refuse, before long work starts, an output that would destroy something of the user's."""
    temporary_sibling(path.resolve())
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if (path / MANIFEST).is_file():
        manifest = read_manifest(path)
        ours = {MANIFEST, *manifest["files"]}
        if manifest["kind"] == kind and all(child.name in ours for child in path.iterdir()):
            return
    raise InputError(f"{path} exists and holds more than an earlier result; choose another output")


@contextmanager
def create_folder(path: Path, kind: str, details: Mapping[str, Any]) -> Iterator[Path]:
    """Yield a folder to fill. It gets a manifest, and replaces `path`, once the block succeeds."""
    check_replaceable(path, kind)
    path = path.resolve()
    staging, previous = temporary_sibling(path), temporary_sibling(path)
    staging.mkdir()
    try:
        yield staging
        files = {child.name: sha256(child) for child in sorted(staging.iterdir())}
        manifest = {"kind": kind, "format_version": FORMAT_VERSION, **details, "files": files}
        text = json.dumps(manifest, ensure_ascii=False, indent=2) + "\n"
        (staging / MANIFEST).write_text(text, encoding="utf-8")
        if path.exists():
            path.rename(previous)
        staging.rename(path)
    finally:
        if previous.exists() and not path.exists():
            previous.rename(path)
        shutil.rmtree(staging, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
