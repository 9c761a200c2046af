-- Stores a host's secret if one is given, or else reads it. Either way it is kept for longer.
local keep_seconds, secret = unpack(ARGV)
if secret then return redis.call('SET', KEYS[1], secret, 'EX', keep_seconds) end
redis.call('EXPIRE', KEYS[1], keep_seconds)
return redis.call('GET', KEYS[1])
