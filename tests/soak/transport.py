"""Just enough HTTP for the crowd. With httpx, the clients would cost more than the servers."""

import asyncio
import re
from collections import defaultdict

HEADER = re.compile(r"\r\n(content-length|retry-after): (\d+)", re.IGNORECASE)


class Transport:
    def __init__(self, addresses):
        self.addresses = addresses
        self._idle = defaultdict(list)

    async def send(self, address, method, path, headers, body, hang_up=False):
        """The status, Retry-After and body of the reply, or None if the client hangs up without reading it."""
        reader, writer = await self._connection(address)
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"{method} {path} HTTP/1.1\r\nHost: soak\r\nContent-Length: {len(body)}\r\n{lines}\r\n"
        try:
            writer.write(head.encode() + body)
            if hang_up:
                writer.close()
                return None
            head, numbers, content = await read_message(reader)
        except BaseException:
            writer.close()
            raise
        self._idle[address].append((reader, writer))
        return int(head[9:12]), numbers.get("retry-after", 0), content

    def close(self):
        for connections in self._idle.values():
            for _, writer in connections:
                writer.close()

    async def _connection(self, address):
        while self._idle[address]:
            reader, writer = self._idle[address].pop()
            if not (reader.at_eof() or writer.is_closing()):
                return reader, writer
            writer.close()
        return await asyncio.open_connection(*address)


async def read_message(reader):
    head = (await reader.readuntil(b"\r\n\r\n")).decode()
    numbers = {name.lower(): int(value) for name, value in HEADER.findall(head)}
    return head, numbers, (await reader.readexactly(numbers.get("content-length", 0))).decode()
