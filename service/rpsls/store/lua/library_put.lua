-- Adds an entry to the hash of rule sets, whose field `bytes` counts what they fill.
local library = KEYS[1]
local field, value, quota = unpack(ARGV)

if redis.call('HEXISTS', library, field) == 1 then return 'known' end
local filled = (redis.call('HGET', library, 'bytes') or 0) + #field + #value
if filled > tonumber(quota) then return 'over' end
redis.call('HSET', library, field, value, 'bytes', filled)
return 'added'
