"""The documents of one conversation, on disk. Only what has been scrubbed is ever written."""

import json
from dataclasses import asdict
from pathlib import Path

from sitr.documents.document import Document, Passage
from sitr.errors import InputError
from sitr.files import read_bytes, staged
from sitr.language import Text
from sitr.store.home import conversation_folder, private_folder

MOST_DOCUMENTS = 10
_VERSION = 1
_TOO_MANY = Text(
    "A conversation holds up to {most} documents. Start another for more.",
    "أقصى عدد للمستندات في المحادثة {most}. ابدأ محادثة أخرى لإرفاق المزيد.",
)
_NEWER = Text(
    "A newer Sitr stored this document. Upgrade Sitr to open it.",
    "حفظ هذا المستندَ إصدارٌ أحدث من ستر. حدّث ستر لتفتحه.",
)
_DAMAGED = Text(
    "{file} is damaged. Delete it and attach the document again.",
    "{file} تالف. احذفه ثم أرفق المستند من جديد.",
)


def saved_documents(conversation: str) -> tuple[Document, ...]:
    """The latest is last."""
    return tuple(map(_read, _files(conversation)))


def save_document(conversation: str, document: Document) -> None:
    """It takes the place of an earlier one of the same name."""
    files = _files(conversation)
    replaced = [file for file in files if _read(file).name == document.name]
    if len(files) - len(replaced) >= MOST_DOCUMENTS:
        raise InputError(_TOO_MANY.fill(most=MOST_DOCUMENTS))
    number = int(files[-1].stem) + 1 if files else 1
    with staged(private_folder(_folder(conversation)) / f"{number:06}.json") as draft:
        draft.write_bytes(json.dumps({"version": _VERSION, **asdict(document)}).encode())
    for file in replaced:
        file.unlink()


def _folder(conversation: str) -> Path:
    return conversation_folder(conversation) / "documents"


def _files(conversation: str) -> list[Path]:
    return sorted(_folder(conversation).glob("[0-9]*.json"))


def _read(file: Path) -> Document:
    try:
        stored = json.loads(read_bytes(file))
        if stored["version"] > _VERSION:
            raise InputError(_NEWER)
        passages = tuple(Passage(*passage) for passage in stored["passages"])
        return Document(stored["name"], passages, stored["labels"], tuple(stored["unread_pages"]))
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(_DAMAGED.fill(file=file)) from error
