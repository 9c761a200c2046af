-- Tells each process that listens to a topic that it has changed. One that still cares will listen again.
for _, channel in ipairs(redis.call('SMEMBERS', KEYS[1])) do redis.call('PUBLISH', channel, KEYS[1]) end
redis.call('DEL', KEYS[1])
