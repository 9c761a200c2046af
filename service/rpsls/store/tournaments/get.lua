-- Reads a tournament's record, or only its digest.
return redis.call('HGET', KEYS[1], ARGV[1])
