-- Replaces a tournament if the old one is still there. A record can be large, so it is known by its digest.
local key = KEYS[1]
local old_digest, record, digest, keep_until, valid_until = unpack(ARGV)

if (redis.call('HGET', key, 'digest') or '') ~= old_digest or now >= tonumber(valid_until) then return 0 end
redis.call('HSET', key, 'tournament', record, 'digest', digest)
if keep_until == '0' then
  redis.call('PERSIST', key)
elseif keep_until ~= 'as before' then
  redis.call('PEXPIREAT', key, keep_until)
end
return 1
