"""Who is acting: the owner of this machine, or a named account."""

import getpass

# The account of whoever holds the access token or runs a command. No named account is blank.
OWNER = ""


def actor_of(account: str) -> str:
    """The name that goes in reports and records."""
    try:
        return account or getpass.getuser()
    except (KeyError, OSError):
        # A container's user may have no name.
        return "owner"
