"""Finding the pictures that a file names, in a folder or a ZIP."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias
from zipfile import BadZipFile, ZipFile, ZipInfo

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._files.document import Document, picture_key
from turntale._files.images import fitted

PICTURES = "pictures"
"""The key under which they are given, as if they were one more of the game's files."""

_Listing: TypeAlias = dict[str, Callable[[], bytes]]
_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif")
_LONGEST_SIDE = 1000
_MOST_LISTED = 20_000
_fitted_once = lru_cache(limits.PICTURES)(fitted)


class PictureSet(Document):
    """Fitted pictures, by their keys. As a file, it is a ZIP of them."""

    def __init__(self, pictures: dict[str, bytes]) -> None:
        self.fitted = pictures
        with ZipFile(data := BytesIO(), "w") as zipped:
            for name, picture in pictures.items():
                zipped.writestr(ZipInfo(name), picture)
        super().__init__(f"{PICTURES}.zip", data.getvalue())


def named_in(file: Document, wanted: Collection[str], given: Document | None) -> dict[str, bytes]:
    """Take pictures from what is `given`, or else from beside the file. Note what is left out."""
    if isinstance(given, PictureSet):
        return {name: given.fitted[name] for name in wanted if name in given.fitted}
    listing, found = listing_of(given) if given else _beside(file.path, wanted), {}
    for name in wanted:
        try:
            found[name] = fitted(listing[_meant(name, listing)](), _LONGEST_SIDE)
        except Refused as refusal:
            file.notes.append(f"The picture “{name}” is left out. {refusal.message}")
        check_size(found)
    return found


def in_folder(folder: Path) -> dict[str, bytes]:
    """Return a plugin's own pictures. They are fitted once, for all its sessions."""
    listing = _folder(folder.rglob("*"), folder)
    return {name: _fitted_once(read(), _LONGEST_SIDE) for name, read in listing.items()}


def check_size(pictures: dict[str, bytes]) -> None:
    if len(pictures) > limits.PICTURES or sum(map(len, pictures.values())) > limits.PICTURES_BYTES:
        most = f"{limits.PICTURES:,} pictures, of {limits.PICTURES_BYTES >> 20} MiB in all"
        raise Refused(f"A game has at most {most} once they are scaled down.", "too_long")


def _meant(name: str, listing: _Listing) -> str:
    """A name may lack its folder or its suffix, or have one that no file has. The nearest fits."""
    folder, _, file = name.rpartition("/")
    folder = folder.rpartition("/")[2]
    is_known = folder and any(folder in key.split("/")[:-1] for key in listing)
    for spelt in str, _without_suffix:
        ending = "/" + spelt(f"{folder}/{file}" if is_known else file)
        found = sorted((k for k in listing if f"/{spelt(k)}".endswith(ending)), key=_distance)
        if found[1:] and _distance(found[0]) == _distance(found[1]):
            raise Refused(f"It could be {found[0]} or {found[1]}.")
        if found:
            return found[0]
    raise Refused("It was not found. Put it beside the sheet, or in a ZIP of the pictures.")


def _without_suffix(name: str) -> str:
    return name.rpartition(".")[0] if name.endswith(_SUFFIXES) else name


def _distance(key: str) -> tuple[bool, int]:
    """A ZIP that has been unpacked beside itself gives way to its folder."""
    return ".zip/" in key, key.count("/")


def listing_of(source: Document) -> _Listing:
    if source.path and source.path.is_dir():
        return _folder(source.path.rglob("*"), source.path)
    try:
        zipped = ZipFile(source.path or BytesIO(source.data))
    except (BadZipFile, OSError, NotImplementedError, ValueError):
        message = f"{source.name} is neither a folder nor a ZIP that can be read."
        raise Refused(message, "bad_file", field=PICTURES) from None
    files = (each for each in zipped.infolist()[:_MOST_LISTED] if not each.is_dir())
    named = ((_name_of(each), each) for each in files if not _is_clutter(each.filename))
    return {picture_key(name): partial(_read, partial(zipped.open, each)) for name, each in named}


def _name_of(file: ZipInfo) -> str:
    """A Mac writes names in UTF-8, and does not say so."""
    with suppress(UnicodeError):
        return file.filename.encode("cp437").decode()
    return file.filename


def _beside(file: Path | None, wanted: Iterable[str]) -> _Listing:
    """Look no further than a file's own folder, and those there that it or its cells name."""
    if file is None:
        return {}
    names = {PICTURES, picture_key(file.stem), *(each.partition("/")[0] for each in wanted)}
    neighbours = sorted(file.parent.iterdir())
    listing = _folder(neighbours, file.parent)
    for each in neighbours:
        if (key := picture_key(each.name)).removesuffix(".zip") in names:
            source = Document(each.name, b"")
            source.path = each
            with suppress(Refused):  # Nobody has said that it holds pictures.
                listing |= {f"{key}/{name}": read for name, read in listing_of(source).items()}
    return listing


def _folder(paths: Iterable[Path], folder: Path) -> _Listing:
    listing: _Listing = {}
    for path in sorted(islice(paths, _MOST_LISTED)):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not _is_clutter(name):
            listing[picture_key(name)] = partial(_read, partial(path.open, "rb"))
    return listing


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)


def _read(open_: Callable[[], Any]) -> bytes:
    with suppress(Exception), open_() as file:  # A ZIP may be damaged or locked in many ways.
        return bytes(file.read(limits.PICTURE_BYTES + 1))
    raise Refused("It cannot be read.")
