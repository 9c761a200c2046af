"""Reading a stored record, which an earlier or a newer server may have written."""

from collections.abc import Callable
from types import UnionType
from typing import Generic, TypeVar

from msgspec import Struct, json, msgpack

from rpsls.store.errors import StoreUnavailable

T = TypeVar("T")


class _Header(Struct, gc=False):
    format: int


_decode_header = json.Decoder(_Header).decode


class RecordReader(Generic[T]):
    """Decodes JSON records whose `format` is at most `newest`. Any other is refused, and so is left alone.

    `upgrade` reads the earlier formats, unless they fit today's struct.
    """

    def __init__(self, kind: type[T], newest: int, noun: str, upgrade: Callable[[bytes], T] | None = None) -> None:
        self._decode = json.Decoder(kind).decode
        self._newest, self._refusal, self._upgrade = newest, f"A newer server wrote this {noun}", upgrade

    def read(self, record: bytes) -> T:
        stored_format = _decode_header(record).format if record.startswith(b"{") else None
        if stored_format is None or stored_format > self._newest:
            raise StoreUnavailable(self._refusal)
        return self._upgrade(record) if self._upgrade and stored_format < self._newest else self._decode(record)


class Packed(Struct, array_like=True, gc=False):
    """Stored as a MessagePack array, so its fields are known by their order."""


class Packer(Generic[T]):
    """Writes small records: a byte for the format, and MessagePack. `upgrade` reads the JSON of earlier formats."""

    def __init__(self, kind: type[T] | UnionType, newest: int, noun: str, upgrade: Callable[[bytes], T]) -> None:
        self._encode = msgpack.Encoder().encode
        self._decode: Callable[[bytes], T] = msgpack.Decoder(kind).decode
        self._format, self._refusal, self._upgrade = bytes([newest]), f"A newer server wrote this {noun}", upgrade

    def pack(self, value: T) -> bytes:
        return self._format + self._encode(value)

    def unpack(self, record: bytes) -> T:
        if record.startswith(self._format):
            return self._decode(record[1:])
        if record.startswith(b"{"):
            return self._upgrade(record)
        raise StoreUnavailable(self._refusal)
