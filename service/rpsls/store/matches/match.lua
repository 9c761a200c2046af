-- Reads a match, and first replaces it if a new record is given and the old one is still there.
-- The hash holds `match` (the record), a field for each round before its `last_round`, and `listeners`.
-- Returns the time alone if the new record was saved as given, and else {saved, time, record, recalled round}.
local key = KEYS[1]
local channel, listening, recall, old, new, valid_until, expires_at, phase_start, number, round = unpack(ARGV)

local stored = redis.call('HMGET', key, 'match', 'listeners', recall)
local record, listeners, past = stored[1] or '', stored[2] or '', stored[3]

-- Whole records are compared, since after a failover one version can name two states.
if record ~= old or now >= tonumber(valid_until) then
  if listening == '1' and record ~= '' and not listeners:find(channel, 1, true) then
    redis.call('HSET', key, 'listeners', listeners .. channel .. ' ')
  end
  return {0, now, record, past}
end

-- A phase starts when it is saved, however long the write took to get here.
local delay = phase_start == '0' and 0 or now - phase_start
local delayed = math.abs(delay) > 50
if delayed then
  new = new:gsub('"since":(%d+),"deadline":(%d+)', function(since, deadline)
    return string.format('"since":%d,"deadline":%d', since + delay, deadline + delay)
  end, 1)
end

-- A listener is woken once. It reads the match again, and that puts it back on the list.
local left = listening == '1' and channel .. ' ' or ''
if number then
  redis.call('HSET', key, 'match', new, 'listeners', left, number, round)
else
  redis.call('HSET', key, 'match', new, 'listeners', left)
end
if expires_at ~= '0' then redis.call('PEXPIREAT', key, expires_at + (delayed and delay or 0)) end
for listener in listeners:gmatch('%S+') do
  if listener ~= channel then redis.call('PUBLISH', listener, key) end
end
return delayed and {1, now, new, false} or now
