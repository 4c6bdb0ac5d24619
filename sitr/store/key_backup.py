"""Backing a key up, restoring it and starting a new one. A key file is never overwritten."""

from pathlib import Path

from sitr.errors import InputError
from sitr.files import read_bytes, staged
from sitr.keys import Key
from sitr.language import Text, joined
from sitr.store import append, audit
from sitr.store.actors import OWNER
from sitr.store.database import writing
from sitr.store.home import home, private_folder
from sitr.store.key_files import key_in, new_key_text, write_key
from sitr.store.keys import NOT_A_KEY, expected_keys, key_file_of, known_keys, load_key, note_key

_GIVE_BACKUP = Text(
    "Give the file that `sitr key backup` wrote. If it is a key of your own making, add "
    "--fingerprint with the fingerprint in its reports.",
    "أعطِ الملف الذي كتبه الأمر `sitr key backup`. وإن كان مفتاحًا من صنعك فأضف ‎--fingerprint "
    "مع البصمة المذكورة في تقاريره.",
)
_NOT_THAT_KEY = Text(
    "The key in {path} has the fingerprint {found}, not {stated}. Give another backup.",
    "بصمة المفتاح في {path} هي {found} وليست {stated}. أعطِ نسخة احتياطية أخرى.",
)
_IN_USE = Text(
    "Another key is in use ({current}). Files made under it will not join with later ones. "
    "Add --replace to go on; a copy is kept of any key file.",
    "يوجد مفتاح آخر قيد الاستخدام ({current})، ولن ترتبط الملفات الصادرة به بالملفات اللاحقة. "
    "أضف ‎--replace للمتابعة، وستُحفظ نسخة من ملف المفتاح إن وُجد.",
)
_TAKEN = Text(
    "{target} exists, and may hold another key. Give a new name.",
    "{target} موجود، وقد يحوي مفتاحًا آخر. اختر اسمًا جديدًا.",
)


def fingerprint_of(account: str) -> str:
    return load_key(key_file_of(account)).fingerprint


def back_up(account: str, target: Path) -> str:
    """Returns the fingerprint."""
    if target.exists():
        raise InputError(_TAKEN.fill(target=target))
    fingerprint = fingerprint_of(account)
    with staged(target) as draft:
        write_key(draft, read_bytes(key_file_of(account)))
        audit.log(OWNER, "key_backup", name=account, key_fingerprint=fingerprint)
    return fingerprint


def restore(
    account: str, backup: Path, replace: bool, stated: str | None = None
) -> tuple[str, Path | None]:
    """Returns the fingerprint, and where the file that it replaced is kept."""
    content = read_bytes(backup)
    if (key := key_in(content, [stated, *known_keys()])) is None:
        raise InputError(joined([NOT_A_KEY.fill(path=backup), _GIVE_BACKUP], " "))
    if stated not in (None, key.fingerprint):
        raise InputError(_NOT_THAT_KEY.fill(path=backup, found=key.fingerprint, stated=stated))
    present, expected = _present(account), expected_keys(account)
    # Earlier files were made under the expected key, whatever lies in its place now.
    current = present if present in expected or not expected else expected[-1]
    if current not in (None, key.fingerprint) and not replace:
        raise InputError(_IN_USE.fill(current=current))
    return key.fingerprint, _put(account, content, key, "key_restore", current)


def start_anew(account: str, replace: bool) -> tuple[str, Path | None]:
    """As `restore`. Only a sound key needs `replace`: this is the cure for one that is lost."""
    present, expected = _present(account), expected_keys(account)
    if present and not replace and (present in expected or not expected):
        raise InputError(_IN_USE.fill(current=present))
    content = new_key_text()
    key = Key(bytes.fromhex(content.decode()))
    was = expected[-1] if expected else present
    return key.fingerprint, _put(account, content, key, "key_new", was)


def _present(account: str) -> str | None:
    """The fingerprint of what is in the key's place, if that is a key."""
    path = key_file_of(account)
    key = key_in(read_bytes(path), known_keys()) if path.exists() else None
    return key.fingerprint if key else None


def _put(account: str, content: bytes, key: Key, action: str, was: str | None) -> Path | None:
    path, kept = key_file_of(account), None
    if path.exists() and (present := _present(account)) != key.fingerprint:
        earlier = read_bytes(path)
        # What is left of a damaged key may be all that there is to mend it from.
        name = present or f"damaged-{Key(earlier).fingerprint}"
        kept = private_folder(home() / "retired-keys") / f"{name}.key"
        with staged(kept) as draft:
            write_key(draft, earlier)
    with staged(path) as draft:
        write_key(draft, content)
        detail = {"name": account, "key_fingerprint": key.fingerprint, "was": was}
        with writing() as db:
            append.to_audit(db, OWNER, action, "", detail)
            note_key(db, account, key)
    return kept
