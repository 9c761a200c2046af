-- Asks that a process's channel be told of a topic's next change.
redis.call('SADD', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], 60)
