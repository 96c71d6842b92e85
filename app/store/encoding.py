"""Values as they are stored: JSON for what people read, MessagePack for arrays. Never pickles."""

from typing import Any

import msgspec
import numpy as np
import orjson

from core.arrays import PlainData

_ARRAY = 1  # the MessagePack extension type of a NumPy array


def to_json(value: Any) -> bytes:
    """JSON for plain data and NumPy values. NaN and infinity become null."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z | orjson.OPT_NAIVE_UTC
    return orjson.dumps(value, default=_as_list, option=options)


def to_json_text(value: Any) -> str | None:
    return None if value is None else to_json(value).decode()


def pack(data: PlainData) -> bytes:
    return msgspec.msgpack.encode(data, enc_hook=_pack_numpy)


def unpack(packed: bytes) -> PlainData:
    return msgspec.msgpack.decode(packed, ext_hook=_unpack_array)


def _as_list(value: Any) -> Any:
    """orjson reads only contiguous arrays by itself."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} is not plain data")


def _pack_numpy(value: Any) -> Any:
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        fields = (value.dtype.str, value.shape, value.tobytes())
        return msgspec.msgpack.Ext(_ARRAY, msgspec.msgpack.encode(fields))
    return _as_list(value)


def _unpack_array(_code: int, packed: memoryview) -> Any:
    dtype, shape, data = msgspec.msgpack.decode(packed, type=tuple[str, list[int], bytearray])
    # From a bytearray it is writable; Numba would compile again for a read-only array.
    return np.frombuffer(data, dtype).reshape(shape)
