-- Makes a lease last until a time, unless it lasts longer already.
redis.call('PEXPIREAT', KEYS[1], ARGV[1], 'GT')
