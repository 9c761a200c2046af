-- Takes a listing out of KEYS[1], and its entry out of the other keys, unless it has just been given more time.
local listing = ARGV[1]
local expires_at = redis.call('ZSCORE', KEYS[1], listing)
if not expires_at or tonumber(expires_at) > now then return end
redis.call('ZREM', KEYS[1], listing)
for index = 2, #KEYS do redis.call('ZREM', KEYS[index], (listing:match('%S+'))) end
