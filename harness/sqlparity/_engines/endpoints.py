"""Where a running server is, and how to log in to it."""

from dataclasses import dataclass, field

from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import LOCALES, Target


@dataclass(frozen=True)
class Endpoint:
    """An address and a login.

    `options` go to the driver. `private` marks our own throw-away PostgreSQL. `run_id` starts the
    name of each scratch space made through this endpoint, so that the run can find them all.
    `version` is the one that ports are written for, and `locale` the one that source runs under.
    `server` is what answered there, once it has been asked. Scratch spaces are not dropped
    if the server `is_short_lived`: removing its folder is much quicker.
    """

    target: Target
    host: str
    port: int | None = None
    user: str = ""
    password: str = field(default="", repr=False)
    database: str = ""
    options: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    private: bool = False
    run_id: str = "0" * 8
    version: int | None = None
    locale: str = LOCALES[0]
    server: ServerInfo | None = field(default=None, compare=False)
    is_short_lived: bool = False

    def __str__(self) -> str:
        user = f"{self.user}@" if self.user else ""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = f":{self.port}" if self.port else ""
        database = f"/{self.database}" if self.database else ""
        return f"{user}{host}{port}{database}"

    def without_secrets(self, text: str) -> str:
        """Blank this login's passwords in a driver's message."""
        secrets = [self.password, *(value for key, value in self.options if "password" in key)]
        for secret in filter(None, secrets):
            text = text.replace(secret, "***")
        return text
