-- Adds events about one match or tournament to its host's feed, and skips any that it has had, or that come too late.
-- KEYS[2] holds the `rank` of the last event added, the webhook of each event that is not yet delivered, and as
-- `untried` the ids of those that no job has picked up. Returns how many were added, and `untried`.
local feed, subject = KEYS[1], KEYS[2]
local keep_ms, remember_until, webhook = unpack(ARGV)

local added, untried = 0, redis.call('HGET', subject, 'untried') or ''
for index = 4, #ARGV, 2 do
  if tonumber(ARGV[index]) > tonumber(redis.call('HGET', subject, 'rank') or -1) then
    local id = redis.call('XADD', feed, 'MINID', '~', math.max(0, now - keep_ms), '*', 'event', ARGV[index + 1])
    redis.call('PEXPIRE', feed, keep_ms)
    redis.call('HSET', subject, 'rank', ARGV[index])
    added = added + 1
    if webhook ~= '' then
      untried = untried .. id .. ' '
      redis.call('HSET', subject, id, webhook, 'untried', untried)
    end
  end
end
redis.call('PEXPIREAT', subject, remember_until)
return {added, untried}
