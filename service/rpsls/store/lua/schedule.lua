-- Removes one job from a schedule and adds another, due after a delay. Either name may be empty.
local removed, added, delay = unpack(ARGV)
redis.call('ZREM', KEYS[1], removed)
if added ~= '' then redis.call('ZADD', KEYS[1], now + delay, added) end
