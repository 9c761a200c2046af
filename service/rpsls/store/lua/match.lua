-- Reads a match, and first replaces it if a new record is given and the old one is still there.
-- The hash holds `match` (the record), a field for each round before its `last_round`, and `listeners`.
local key = KEYS[1]
local channel, listening, recall, old, new, valid_until, expires_at, number, round = unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = redis.call('HMGET', key, 'match', 'listeners', recall)
local record, listeners, past = stored[1] or '', stored[2] or '', stored[3]

-- Whole records are compared, since after a failover one version can name two states.
if record == old and now < tonumber(valid_until) then
  -- A listener is woken once. It reads the match again, and that puts it back on the list.
  local left = listening == '1' and channel .. ' ' or ''
  if number then
    redis.call('HSET', key, 'match', new, 'listeners', left, number, round)
  else
    redis.call('HSET', key, 'match', new, 'listeners', left)
  end
  redis.call('PEXPIREAT', key, expires_at)
  for listener in listeners:gmatch('%S+') do
    if listener ~= channel then redis.call('PUBLISH', listener, key) end
  end
  return now
end

if listening == '1' and record ~= '' and not listeners:find(channel, 1, true) then
  redis.call('HSET', key, 'listeners', listeners .. channel .. ' ')
end
return {now, record, past}
