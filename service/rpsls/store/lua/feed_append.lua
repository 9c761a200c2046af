-- Adds events about one match or tournament to its host's feed, and skips any that it has had, or that come too late.
-- KEYS[2] holds the rank of the last event added, and the webhook of each event that is not yet delivered.
-- Returns how many were added, and the ids of those that are not yet delivered.
local feed, subject = KEYS[1], KEYS[2]
local keep_ms, remember_until, webhook = unpack(ARGV)

local added = 0
for index = 4, #ARGV, 2 do
  if tonumber(ARGV[index]) > tonumber(redis.call('HGET', subject, 'rank') or -1) then
    local id = redis.call('XADD', feed, 'MINID', '~', math.max(0, now - keep_ms), '*', 'event', ARGV[index + 1])
    redis.call('PEXPIRE', feed, keep_ms)
    redis.call('HSET', subject, 'rank', ARGV[index])
    added = added + 1
    if webhook ~= '' then redis.call('HSET', subject, id, webhook) end
  end
end
redis.call('PEXPIREAT', subject, remember_until)

local undelivered = {}
for _, field in ipairs(redis.call('HKEYS', subject)) do
  if field ~= 'rank' then undelivered[#undelivered + 1] = field end
end
return {added, undelivered}
