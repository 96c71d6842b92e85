"""A DuckDB that can touch one scratch folder and nothing else."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from core.errors import DataError

_SETTINGS: dict[str, Any] = {
    "threads": 1,  # a fitting process has one core, and rows keep their order
    "memory_limit": "2GB",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


@dataclass(frozen=True)
class Engine:
    connection: duckdb.DuckDBPyConnection
    folder: Path

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(query).fetchall()

    def row(self, query: str) -> tuple[Any, ...]:
        return self.rows(query)[0]

    def arrays(self, query: str) -> list[Any]:
        return list(self.connection.execute(query).fetchnumpy().values())


@contextmanager
def open_engine() -> Iterator[Engine]:
    with TemporaryDirectory(prefix="tagtide-") as name, duckdb.connect(config=_SETTINGS) as link:
        link.execute(f"""
            SET TimeZone = 'UTC';
            SET enable_progress_bar = false;
            SET temp_directory = {literal(name + "/spill")};
            SET allowed_directories = {literals([name])};
            SET enable_external_access = false;
            SET lock_configuration = true;
        """)
        try:
            yield Engine(link, Path(name))
        except duckdb.OutOfMemoryException:
            raise DataError(
                "reading the file takes over 2 GB of memory; send it in parts"
            ) from None


def literal(text: object) -> str:
    """Text as an SQL constant. Whatever came from a user enters a query only through here."""
    return "'" + str(text).replace("\0", "").replace("'", "''") + "'"


def literals(texts: Iterable[object]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


def read_csv(path: Path, separator: str, columns: Iterable[str]) -> str:
    """SQL that reads a UTF-8 file without a header, all as text. Short rows end in nulls."""
    types = ", ".join(f"{name}: 'VARCHAR'" for name in columns)
    return f"""read_csv({literal(path)}, columns = {{{types}}}, delim = {literal(separator)},
        quote = '"', escape = '"', header = false, auto_detect = false, null_padding = true,
        parallel = false)"""
