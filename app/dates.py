"""Request fields that hold dates, frequencies and time zones."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, GetPydanticSchema, PlainValidator, WithJsonSchema
from pydantic_core import core_schema

from app.schemas import as_field_fault
from core.timeline import Frequency, Stamp, Stamps, check_timezone, parse_stamps

_STAMP_SCHEMA = {"type": ["string", "number"]}


def _read_stamps(values: list[Any]) -> Stamps:
    if not set(map(type, values)) <= {str, float, int}:
        index = next(i for i, value in enumerate(values) if type(value) not in (str, float, int))
        raise ValueError(f"the value at index {index} is neither a date nor a number")
    try:
        with as_field_fault():
            return parse_stamps(values)
    except OverflowError:
        raise ValueError("a number is too large") from None


def _check_stamp(value: Any) -> Stamp:
    _read_stamps([value])
    return value


def _check_frequency(text: str) -> str:
    with as_field_fault():
        return str(Frequency.parse(text))


def _check_timezone(name: str) -> str:
    with as_field_fault():
        return check_timezone(name)


# Each list becomes an array as soon as it is read, so a large request's text is freed as it goes.
StampList = Annotated[
    Stamps,
    GetPydanticSchema(
        lambda *_: core_schema.no_info_after_validator_function(
            _read_stamps, core_schema.list_schema()
        )
    ),
    WithJsonSchema({"type": "array", "items": _STAMP_SCHEMA}),
]
OneStamp = Annotated[Stamp, PlainValidator(_check_stamp), WithJsonSchema(_STAMP_SCHEMA)]
Moment = Annotated[str, AfterValidator(_check_stamp)]
FrequencyText = Annotated[str, Field(examples=["D"]), AfterValidator(_check_frequency)]
ZoneName = Annotated[str, AfterValidator(_check_timezone)]
TimeZone = Annotated[ZoneName, Field(examples=["Europe/Berlin"])]
