-- Spends one unit of an allowance that refills evenly, or returns the microseconds until there is one.
-- The key holds the time at which the allowance will be whole again.
local minute, cost = 60e6, math.ceil(60e6 / ARGV[1])
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]

local debt = math.max(0, (redis.call('GET', KEYS[1]) or 0) - now)
if debt > cost * (ARGV[1] - 1) then return debt - cost * (ARGV[1] - 1) end
redis.call('SET', KEYS[1], now + debt + cost, 'PX', minute / 1000 + 1000)
return 0
