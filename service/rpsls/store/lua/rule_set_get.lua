-- Reads part of an entry that is in the library or else on lease. Returns {leased, its whole length, the part}.
local library, lease = KEYS[1], KEYS[1] .. ':' .. ARGV[1]
local field, start, length = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

local size = redis.call('HSTRLEN', library, field)
if size > 0 then
  return {0, size, length > 0 and redis.call('HGET', library, field):sub(start + 1, start + length) or ''}
end
return {1, redis.call('STRLEN', lease), length > 0 and redis.call('GETRANGE', lease, start, start + length - 1) or ''}
