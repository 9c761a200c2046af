import asyncio

import pytest
from litestar.response.base import ASGIResponse

from rpsls.api.http.large_replies import MAX_LEAVING, LargeReplies
from rpsls.problems import Busy

BODY = bytes(range(256)) * 1000


async def deliver(replies):
    messages = []

    async def read(message):
        messages.append(message)

    await replies.send(ASGIResponse(body=BODY), None, None, read)
    assert [message["more_body"] for message in messages[1:]] == [True, True, True, False]
    return b"".join(message["body"] for message in messages[1:])


@pytest.mark.parametrize(("seconds", "dropped"), [(0, True), (3600, False)])
def test_a_reader_who_has_had_their_time_is_dropped_only_to_make_room(seconds, dropped):
    async def main():
        replies = LargeReplies(seconds)
        assert await deliver(replies) == BODY
        hoard = ASGIResponse(body=bytes(MAX_LEAVING + 1))
        stalled = asyncio.create_task(replies.send(hoard, None, None, lambda _: asyncio.Future()))
        await asyncio.sleep(0.01)
        assert not stalled.done()
        with pytest.raises(Busy):
            await deliver(replies)
        if dropped:
            await stalled
            assert await deliver(replies) == BODY
        else:
            await asyncio.sleep(0.01)
            assert not stalled.done()

    asyncio.run(main())
