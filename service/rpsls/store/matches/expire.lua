-- Keeps a key until the given time, or with GT at least until then.
return redis.call('PEXPIREAT', KEYS[1], unpack(ARGV))
