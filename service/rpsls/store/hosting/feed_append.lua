-- Adds events about one match or tournament to its host's feed. Each has a rank, and is added only if that is higher
-- than any that the subject has had. KEYS[3] holds that `rank`, a field for each event that its webhook has yet to get,
-- and as `untried` the ids of those that no job has picked up. Returns how many were added, `untried`, and a time no
-- earlier than theirs. With a match's ending come its counts, for the statistics in KEYS[4].
local subject, remember_until, has_webhook = KEYS[3], ARGV[3], ARGV[4] == '1'
local stats, counts, stats_until = KEYS[4], ARGV[5], ARGV[6]

local added, untried = 0, redis.call('HGET', subject, 'untried') or ''
for index = 7, #ARGV, 2 do
  if tonumber(ARGV[index]) > tonumber(redis.call('HGET', subject, 'rank') or -1) then
    local trimmed = last_expired() or '0-0'
    local id = redis.call('XADD', feed, 'MINID', oldest_kept, '*', 'event', ARGV[index + 1])
    redis.call('PEXPIRE', feed, keep_ms)
    redis.call('HSET', marks, 'newest', id, 'trimmed', trimmed)
    redis.call('PEXPIRE', marks, marks_ms)
    redis.call('HSET', subject, 'rank', ARGV[index])
    added, now = added + 1, tonumber(id:match('%d+'))
    if has_webhook then
      untried = untried .. id .. ' '
      redis.call('HSET', subject, id, '', 'untried', untried)
    end
  end
end
redis.call('PEXPIREAT', subject, remember_until)
-- An ending has the highest rank, so if any event was added then it was.
if stats and added > 0 then
  for field, count in pairs(cjson.decode(counts)) do redis.call('HINCRBY', stats, field, count) end
  redis.call('PEXPIREAT', stats, stats_until)
end
return {added, untried, now}
