-- Reads a tournament, and first replaces it if a new record is given and the known one is still there.
-- A record can be large, so it is known by its digest, and is returned only to a caller that does not have it.
-- Returns {saved, record}. The record is empty if there is no such tournament.
local key = KEYS[1]
local known, record, digest, keep_seconds, valid_until = unpack(ARGV)

local stored = redis.call('HGET', key, 'digest') or ''
if record and stored == known and now < tonumber(valid_until) then
  redis.call('HSET', key, 'tournament', record, 'digest', digest)
  if keep_seconds == '0' then redis.call('PERSIST', key) else redis.call('EXPIRE', key, keep_seconds) end
  return {1, false}
end
if stored == '' then return {0, ''} end
return {0, stored ~= known and redis.call('HGET', key, 'tournament')}
