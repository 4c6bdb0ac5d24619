"""The tables of records.db. A migration is known by its name: never rename or edit one."""

from sqlite_utils import Database, Migrations

migrations = Migrations("sitr")


@migrations()
def m001_first_tables(db: Database) -> None:
    db.execute(
        "CREATE TABLE accounts (name TEXT PRIMARY KEY, password TEXT, made_at TEXT NOT NULL)"
    )
    db.execute(
        "CREATE TABLE conversations (id TEXT PRIMARY KEY, account TEXT NOT NULL, "
        "started_at TEXT NOT NULL, changed_at TEXT NOT NULL, phase TEXT NOT NULL, "
        "busy INTEGER NOT NULL)"
    )
    db.execute(
        "CREATE TABLE audit (id INTEGER PRIMARY KEY, at TEXT NOT NULL, account TEXT NOT NULL, "
        "actor TEXT NOT NULL, action TEXT NOT NULL, conversation TEXT NOT NULL, "
        "detail TEXT NOT NULL, seal TEXT NOT NULL)"
    )
    db.execute(
        "CREATE TABLE register (id INTEGER PRIMARY KEY, origin TEXT NOT NULL UNIQUE, "
        "made_at TEXT NOT NULL, account TEXT NOT NULL, approver TEXT NOT NULL, "
        "conversation TEXT NOT NULL, key_fingerprint TEXT NOT NULL, plan_sha256 TEXT NOT NULL, "
        "plan TEXT NOT NULL, report TEXT)"
    )
    # INSERT OR REPLACE fires no delete trigger, so an insert over an earlier row is refused too.
    overwrites = {
        "audit": "id = NEW.id",
        "register": "id = NEW.id OR origin = NEW.origin",
    }
    for table, clash in overwrites.items():
        refuse = f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        db.execute(f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} {refuse}")
        db.execute(f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} {refuse}")
        db.execute(
            f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table} "
            f"WHEN EXISTS (SELECT 1 FROM {table} WHERE {clash}) {refuse}"
        )
