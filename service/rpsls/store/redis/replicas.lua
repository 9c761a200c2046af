-- Remembers whether this Redis has ever had a replica, and returns 1 if so. ARGV[1] is 1 if it has one now.
-- It always writes, which gives WAIT something to count.
local ever = math.max(ARGV[1], redis.call('GET', KEYS[1]) or 0)
redis.call('SET', KEYS[1], ever)
return ever
