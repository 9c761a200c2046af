-- Reads part of an entry: a field of the library, or with no field a lease. Returns {its whole length, the part}.
local field, start, length = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
if field == '' then
  return {redis.call('STRLEN', KEYS[1]), length > 0 and redis.call('GETRANGE', KEYS[1], start, start + length - 1) or ''}
end
local size = redis.call('HSTRLEN', KEYS[1], field)
return {size, size > 0 and length > 0 and redis.call('HGET', KEYS[1], field):sub(start + 1, start + length) or ''}
