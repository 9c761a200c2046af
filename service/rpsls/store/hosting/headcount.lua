-- Counts a member for so many milliseconds, or with none gives the count. A score is when its member stops counting.
-- A member that has left "for good" has a negative score for a minute, so that late news cannot count it again.
local member, stay = unpack(ARGV)
if not member then return redis.call('ZCOUNT', KEYS[1], now + 1, '+inf') end
redis.call('ZREMRANGEBYSCORE', KEYS[1], 60000 - now, now)
if tonumber(redis.call('ZSCORE', KEYS[1], member) or 0) < 0 then return end
redis.call('ZADD', KEYS[1], stay == 'for good' and -now or now + stay, member)
redis.call('PEXPIRE', KEYS[1], math.max(redis.call('PTTL', KEYS[1]), 60000, tonumber(stay) or 0))
