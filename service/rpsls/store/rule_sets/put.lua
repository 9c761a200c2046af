-- Adds an entry to the library, a hash whose field `bytes` counts what it fills, or else leases it for a time.
-- A client, if one is named, may fill only a multiple of what the quota has left.
-- A large entry comes in parts, which gather in a key of their own.
local library, parts, lease = unpack(KEYS)
local field, start, part, size, quota, lease_ms, client, multiple = unpack(ARGV)

if redis.call('HEXISTS', library, field) == 1 then return 'known' end
local filled = (redis.call('HGET', library, 'bytes') or 0) + #field + size
if lease_ms == '0' and filled > tonumber(quota) then return 'over' end
local own = 'bytes:' .. client
if client ~= '' and (redis.call('HGET', library, own) or 0) + size > multiple * (quota - filled) then return 'over' end

local value = part
if #part < tonumber(size) then
  if redis.call('STRLEN', parts) ~= tonumber(start) then return 'lost' end
  local gathered = redis.call('APPEND', parts, part)
  redis.call('EXPIRE', parts, 60)
  if gathered < tonumber(size) then return 'more' end
  value = redis.call('GETDEL', parts)
end

if lease_ms == '0' then
  redis.call('HSET', library, field, value, 'bytes', filled)
  if client ~= '' then redis.call('HINCRBY', library, own, size) end
else
  redis.call('SET', lease, value, 'NX', 'PX', lease_ms)
end
return 'added'
