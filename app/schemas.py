"""What the request schemas of all kinds of job share, and how their faults are worded."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import from_json

from app.errors import InvalidRequest
from core.errors import DataError

MAX_KEY_LENGTH = 500
MAX_LEVELS = 20


class Schema(BaseModel):
    """The base of everything that clients send: unknown fields, NaN and infinity are refused."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Reply(BaseModel):
    """The base of the classes that describe answers in the OpenAPI document."""

    model_config = ConfigDict(use_attribute_docstrings=True)


@contextmanager
def as_field_fault() -> Iterator[None]:
    """Inside a validator, turn the mathematics' refusal into a fault of that field."""
    try:
        yield
    except DataError as error:
        raise ValueError(str(error)) from None


def _spell_integer(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _check_level(level: float) -> float:
    if 0 < level < 1:
        raise ValueError(f"levels are in percent: write {100 * level:g}, not {level:g}")
    if not 1 <= level < 100:
        raise ValueError("a level is a percentage from 1 to below 100, such as 95")
    return level


def split_commas(value: Any) -> Any:
    """Let a list be written `80,95` in a query, or as a lone value."""
    values = value if isinstance(value, list) else [value]
    return [part for v in values for part in (v.split(",") if isinstance(v, str) else [v])]


def _parse_json_text(value: Any) -> Any:
    return from_json(value) if isinstance(value, str) else value


# Beside a file, an option that is an object is written as JSON text in the query.
JsonInQuery = BeforeValidator(_parse_json_text)
# Postgres cannot store a NUL character in text.
Text = Annotated[
    str, StringConstraints(min_length=1, max_length=MAX_KEY_LENGTH, pattern=r"^[^\x00]*$")
]
Key = Annotated[Text, BeforeValidator(_spell_integer)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Level = Annotated[
    float,
    AfterValidator(_check_level),
    WithJsonSchema({"type": "number", "minimum": 1, "exclusiveMaximum": 100}),
]
Levels = Annotated[
    list[Level],
    Field(max_length=MAX_LEVELS),
    BeforeValidator(split_commas),
    AfterValidator(lambda levels: sorted(set(levels))),
]


def level_name(level: float) -> str:
    """The key of a level in `lo` and `hi`: `95`, or `99.5`."""
    return f"{level:.15g}"


class JobOptions(Schema):
    name: Text | None = None
    """A label; `GET latest?name=` gives the newest succeeded job that carries it."""


def invalid_request(faults: Sequence[Mapping[str, Any]], known: Sequence[str]) -> InvalidRequest:
    """Word pydantic's faults for a client. `known` are the names that a typo may have meant."""
    return InvalidRequest.at((fault["loc"], _explain(fault, known)) for fault in faults)


@contextmanager
def checked_against(*schemas: type[BaseModel]) -> Iterator[None]:
    """Turn a failed validation into a problem that names each field."""
    try:
        yield
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)
        known = [name for schema in schemas for name in schema.model_fields]
        raise invalid_request(faults, known) from None


def _explain(fault: Mapping[str, Any], known: Sequence[str]) -> str:
    match fault["type"]:
        case "extra_forbidden":
            meant = get_close_matches(str(fault["loc"][-1]), known, n=1)
            return (
                f"unknown field; did you mean {meant[0]}?" if meant else "unknown field; remove it"
            )
        case "missing":
            return "this field is required"
        case "finite_number":
            return "NaN and Infinity are not allowed; write null for an unknown value"
        case "string_pattern_mismatch":
            return "text may not hold a NUL character"
        case "value_error":
            return str(fault["msg"]).removeprefix("Value error, ")
    return str(fault["msg"])
