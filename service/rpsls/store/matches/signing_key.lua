-- Reads the signing key, and first saves the one given if there is none.
if ARGV[1] and redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('HSET', KEYS[1], 'format', ARGV[1], 'pem', ARGV[2])
end
return redis.call('HMGET', KEYS[1], 'format', 'pem')
