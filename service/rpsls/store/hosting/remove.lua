-- Takes these members out of each of these sorted sets.
for _, key in ipairs(KEYS) do redis.call('ZREM', key, unpack(ARGV)) end
