-- The jobs that are due within so many milliseconds.
return redis.call('ZRANGE', KEYS[1], 0, now + ARGV[1], 'BYSCORE')
