"""How large a file may be once it is opened. The size of the upload itself is a setting."""

from core.errors import DataError

MAX_UNPACKED_BYTES = 8 * 2**30
MAX_WORKBOOK_BYTES = 2**29  # a sheet is held in memory
MAX_ROW_BYTES = 2**21
MAX_ROWS = 50_000_000
MAX_COLUMNS = 10_000
MAX_KEYS = 1_000_000
MAX_POINTS = 20_000_000  # over all series

_ALWAYS_UNPACKED = 2**28
_MAX_RATIO = 100  # tables and dumps shrink 5 to 20 times


def check_limit(count: int, limit: int, what: str, remedy: str = "send it in parts") -> None:
    if count > limit:
        raise DataError(f"the file has more than {limit:,} {what}; {remedy}")


def check_unpacked(size: int, packed: int) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED, _MAX_RATIO * packed))
    check_limit(size, limit, "bytes once unpacked", "send it in parts, or as plain CSV")
