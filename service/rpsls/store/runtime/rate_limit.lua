-- Spends from an allowance that refills evenly over a period, or returns the microseconds until it has enough.
-- The key holds the time at which the allowance will be whole again.
-- KEYS[2], if it is given, remembers for a minute that this has been paid for.
if KEYS[2] and redis.call('EXISTS', KEYS[2]) == 1 then return 0 end
local limit, period, needed, spent = unpack(ARGV)
local unit = math.ceil(period * 1e6 / limit)
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]

local debt = math.max(0, (redis.call('GET', KEYS[1]) or 0) - now)
if debt > unit * (limit - needed) then return debt - unit * (limit - needed) end
debt = debt + unit * spent
redis.call('SET', KEYS[1], now + debt, 'PX', math.ceil(debt / 1000) + 1000)
if KEYS[2] then redis.call('SET', KEYS[2], 1, 'EX', 60) end
return 0
