-- Removes one job from a schedule and adds another, due after a delay. Either name may be empty.
-- With NX, a job that is there already keeps its time.
local removed, added, delay, option = unpack(ARGV)
redis.call('ZREM', KEYS[1], removed)
if added ~= '' then redis.call('ZADD', KEYS[1], option or 'CH', now + delay, added) end
