-- Adds an entry to the library, a hash whose field `bytes` counts what it fills, or else leases it for a time.
-- A large entry comes in parts, which gather under the name of its upload.
local library = KEYS[1]
local field, upload, start, part, size, quota, lease_ms = unpack(ARGV)
local parts = library .. ':upload:' .. upload

if redis.call('HEXISTS', library, field) == 1 then return 'known' end
local filled = (redis.call('HGET', library, 'bytes') or 0) + #field + size
if lease_ms == '0' and filled > tonumber(quota) then return 'over' end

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
else
  redis.call('SET', library .. ':' .. field, value, 'NX', 'PX', lease_ms)
end
return 'added'
