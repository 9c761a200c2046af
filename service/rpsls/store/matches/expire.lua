-- Keeps a key until the given time.
return redis.call('PEXPIREAT', KEYS[1], ARGV[1])
