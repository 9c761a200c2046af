"""All that the client does, with no I/O. Each call is a generator that yields the effects that it needs.

`rpsls.client.transport` performs the effects, either blocking or with asyncio, so both clients share all of this.
"""
