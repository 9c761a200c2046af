-- Notes that a seat's player has been erased, in case a server is about to make this match. Returns 1, and does
-- nothing, if the match exists already. Given no seat, it returns the aliases that have been noted.
local seat, alias, keep_ms = unpack(ARGV)
if not seat then return redis.call('HMGET', KEYS[1], 'erased:a', 'erased:b') end
if redis.call('HEXISTS', KEYS[1], 'match') == 1 then return 1 end
redis.call('HSET', KEYS[1], 'erased:' .. seat, alias)
redis.call('PEXPIRE', KEYS[1], keep_ms)
return 0
