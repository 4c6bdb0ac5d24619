"""Reading and writing files so that a failure is explained and leaves nothing half done."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sitr.drafts import noted_draft, notes_folder
from sitr.errors import InputError, SitrError, cause_of, is_disk_full, no_room
from sitr.language import Text

_UNWRITABLE = Text(
    "Cannot write {path}: {cause}. Choose a folder that exists and is writable.",
    "تعذّرت كتابة {path}: {cause}. اختر مجلدًا موجودًا تملك حق الكتابة فيه.",
)
_UNREADABLE = Text(
    "Cannot read {path}: {cause}. Check the path and its permissions.",
    "تعذّرت قراءة {path}: {cause}. تحقق من المسار وصلاحياته.",
)
_A_FOLDER = Text("{beside} is a folder. Give the name of a file.", "{beside} مجلد. اذكر اسم ملف.")
_TAKEN = Text(
    "{target} exists and is not an empty folder. Choose a new name.",
    "{target} موجود وليس مجلدًا فارغًا. اختر اسمًا جديدًا.",
)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(_UNREADABLE.fill(path=path, cause=cause_of(error)))


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Explains a failure to write, whichever library met it."""
    try:
        yield
    except SitrError:
        raise
    except Exception as error:
        if is_disk_full(error):
            raise no_room(path.absolute().parent) from error
        if isinstance(error, OSError):
            raise InputError(_UNWRITABLE.fill(path=path, cause=cause_of(error))) from error
        raise


@contextmanager
def scratch_file(beside: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, in the folder of `beside`, deleted afterwards."""
    if beside.is_dir():
        raise InputError(_A_FOLDER.fill(beside=beside))
    with _draft_in(beside.parent) as draft, writing_to(beside):
        draft.touch(mode=0o600, exist_ok=False)
        yield draft


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """As `scratch_file`, for a folder."""
    with _draft_in(beside.resolve().parent) as draft, writing_to(beside):
        draft.mkdir(mode=0o700)
        yield draft


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A scratch file that becomes `target` only if the block succeeds."""
    with scratch_file(target) as draft:
        yield draft
        draft.replace(target)


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """Old parts beside new ones would be read as one table, so `target` must hold nothing."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(_TAKEN.fill(target=target))
    with scratch_folder(target) as draft:
        yield draft
        draft.replace(target)


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """The note goes on the home's disk, which must not be mistaken for the target's."""
    with ExitStack() as stack:
        with writing_to(notes_folder()):
            draft = stack.enter_context(noted_draft(folder))
        yield draft
