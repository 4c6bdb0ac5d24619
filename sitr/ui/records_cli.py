"""The commands that keep the records: key, accounts, conversations, register and audit."""

import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from sitr.errors import InputError, SitrError
from sitr.ui.terminal import show, tell

key = typer.Typer(help="Show the key's fingerprint, back the key up, or restore it.")
accounts = typer.Typer(help="List, add or remove the named accounts of a shared server.")
conversations = typer.Typer(help="List or delete conversations.")
register = typer.Typer(help="List or export the release register.")

Account = Annotated[str | None, typer.Option(help="A named account. Default: your own key.")]
Name = Annotated[str, typer.Argument(help="The account's name.")]
Export = Annotated[
    Path | None, typer.Option("-o", "--output", help="Export to this file: .xlsx or .csv.")
]
Arabic = Annotated[bool, typer.Option("--arabic", help="Write it in Arabic.")]


def add_commands(app: typer.Typer) -> None:
    groups = {
        "key": key,
        "accounts": accounts,
        "conversations": conversations,
        "register": register,
    }
    for name, group in groups.items():
        app.add_typer(group, name=name)
    app.command()(audit)


@key.callback(invoke_without_command=True)
def _key(context: typer.Context, account: Account = None) -> None:
    if context.invoked_subcommand is None:
        show_key(account)
    else:
        context.default_map = {context.invoked_subcommand: {"account": account}}


@key.command("show")
def show_key(account: Account = None) -> None:
    """Print the fingerprint. Reports and saved plans carry it; it does not reveal the key."""
    from sitr.store.key_care import fingerprint_of

    show(fingerprint_of(_account(account)))


@key.command()
def backup(file: Path, account: Account = None) -> None:
    """Copy the key to a new file."""
    from sitr.store.key_care import back_up

    show(back_up(_account(account), file))
    tell(f"Wrote {file}. Keep it safe, and away from every recipient: it is the key itself.")


@key.command()
def restore(
    file: Path,
    account: Account = None,
    replace: Annotated[bool, typer.Option("--replace", help="Even if another is in use.")] = False,
) -> None:
    """Use the key in a backup from now on."""
    from sitr.store.key_care import restore

    fingerprint, earlier = restore(_account(account), file, replace)
    show(fingerprint)
    tell(f"Restored. The earlier key is kept as {earlier}." if earlier else "Restored.")


@accounts.callback(invoke_without_command=True)
def _accounts(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_accounts()


@accounts.command("list")
def list_accounts() -> None:
    """Print each account and its key's fingerprint."""
    from sitr.store.accounts import names
    from sitr.store.key_care import fingerprint_of

    _list([(name, fingerprint_of(name)) for name in names()], "There is no named account.")


@accounts.command()
def add(name: Name) -> None:
    """Add an account, with a new key. The password is asked for, or read from stdin."""
    from sitr.store.accounts import add

    name = add(name, _new_password())
    tell(f"Added {name}. Back up its key with `sitr key backup FILE --account {name}`.")


@accounts.command()
def password(name: Name) -> None:
    """Set a new password, and log the account out."""
    from sitr.store.accounts import set_password

    set_password(_account(name), _new_password())
    tell("The password is changed.")


@accounts.command()
def remove(name: Name) -> None:
    """Close an account and erase its conversations. Its key and its releases are kept."""
    from sitr.store.accounts import remove
    from sitr.store.conversations import listed

    account = _account(name)
    remove(account)
    for conversation in listed(account):
        delete(conversation.id)
    tell(f"Removed {account}.")


@conversations.callback(invoke_without_command=True)
def _conversations(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_conversations()


@conversations.command("list")
def list_conversations() -> None:
    """Print each conversation's id, owner, state, expiry and file."""
    from sitr.store.actors import actor_of
    from sitr.store.conversations import listed
    from sitr.store.sweep import sweep

    sweep()
    rows = [
        (c.id, actor_of(c.account), c.phase, f"expires {c.expires_at:%Y-%m-%d}", c.title)
        for c in listed()
    ]
    _list(rows, "There is no conversation.")


@conversations.command()
def delete(conversation: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Erase a conversation, with its upload and its released files."""
    from sitr.store.actors import OWNER, actor_of
    from sitr.store.conversations import erase, held, listed
    from sitr.store.home import no_such_conversation

    owners = {found.id: found.account for found in listed()}
    if conversation not in owners:
        raise no_such_conversation()
    with held(conversation):
        erase(conversation, owners[conversation], "delete", actor_of(OWNER))
    tell(f"Erased {conversation}.")


@register.callback(invoke_without_command=True)
def _register(context: typer.Context, output: Export = None, arabic: Arabic = False) -> None:
    from sitr.desk.exports import export, register_table
    from sitr.store.register import entries

    if context.invoked_subcommand:
        return
    table = register_table(entries(), "ar" if arabic else "en")
    if output:
        export(table, output)
        _log("export", what="register")
    else:
        _list([row[:6] for row in table.rows()], "Nothing has been released.")


@register.command()
def plan(number: int, file: Path) -> None:
    """Write the plan of a release."""
    _write_paper(number, "plan", file, False)


@register.command()
def report(number: int, file: Path, arabic: Arabic = False) -> None:
    """Write the report of a release: .json, .html or .pdf."""
    from sitr.report.render import check_suffix

    check_suffix(file.suffix)
    _write_paper(number, f"report{file.suffix.lower()}", file, arabic)


def audit(output: Export = None, arabic: Arabic = False) -> None:
    """Check the audit log's seals, and print or export it."""
    from sitr.desk.exports import audit_table, export
    from sitr.store.audit import first_broken, lines
    from sitr.store.database import reading
    from sitr.store.register import take_in_posted

    take_in_posted()
    with reading() as db:
        log = lines(db)
    table = audit_table(log, "ar" if arabic else "en")
    if output:
        export(table, output)
        _log("export", what="audit")
    else:
        _list([row[:-1] for row in table.rows()], "The audit log is empty.")
    if broken := first_broken(log):
        raise SitrError(
            f"The audit log was altered at or just before line {broken.id}. "
            "Compare it with an earlier export or a backup."
        )


def _write_paper(number: int, what: str, file: Path, arabic: bool) -> None:
    from sitr.desk.exports import write_paper
    from sitr.store.register import find

    write_paper(find(number), what, "ar" if arabic else "en", file)
    _log("download", what=what, release=number)


def _log(action: str, **detail: object) -> None:
    from sitr.store.actors import OWNER
    from sitr.store.audit import log

    log(OWNER, action, **detail)


def _account(name: str | None) -> str:
    from sitr.store.accounts import existing
    from sitr.store.actors import OWNER

    return OWNER if name is None else existing(name)


def _new_password() -> str:
    """Never an option, which other users could read in the list of processes."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    typed = getpass("Password: ")
    if typed != getpass("Again: "):
        raise InputError("The two passwords differ. Nothing was changed.")
    return typed


def _list(rows: list[tuple[str, ...]], if_none: str) -> None:
    for row in rows:
        show("\t".join(" ".join(cell.split()) for cell in row))
    if not rows:
        tell(if_none)
