-- One step of a SCAN of the primary that holds KEYS[1].
return redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', 500)
