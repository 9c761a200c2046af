"""The manual's command for `rpsls conform`, on asyncio."""

import asyncio
import json

from rpsls.client import AsyncClient, ClientError


async def play(job):
    async with AsyncClient(job["server"]) as client:
        if "create" in job:
            seat = await client.create(**job["create"])
        elif "join" in job:
            seat = await client.join(job["join"]["id"], job["join"]["invite"])
        else:
            seat = await client.seat(job["seat"]["id"], job["seat"]["token"])
        for move in job["moves"]:
            if not seat.match.result:
                await seat.play(move)
        result = (await seat.resign()).result
        return {"outcome": result.outcome, "reason": result.reason}


try:
    print(json.dumps(asyncio.run(play(json.loads(input())))))
except ClientError as error:
    if error.code != "verification-failed":
        raise
    print(json.dumps({"cheated": error.detail}))
