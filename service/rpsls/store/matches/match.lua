-- Reads a match, and first replaces it if a new record is given and the old one, known by its SHA-1, is still there.
-- The hash holds `match` (the record), a field for each round before the last, `delay` if the phase began later than
-- the record says, `listeners` until the match is over, and `erased:SEAT` if a player was erased before it was made.
-- Returns the time alone if the new record was saved as given, and else {saved, time, record, delay, recalled round}.
local key = KEYS[1]
local channel, listening, recall, old, new, valid_until, expires_at, phase_start, over, number, round = unpack(ARGV)

local record, delay, listeners, past = unpack(redis.call('HMGET', key, 'match', 'delay', 'listeners', recall))

-- Records are compared, and not versions, since after a failover one version can name two states.
if not new or (record and redis.sha1hex(record) or '') ~= old or now >= tonumber(valid_until) then
  if listening == '1' and listeners and not listeners:find(channel, 1, true) then
    redis.call('HSET', key, 'listeners', listeners .. channel .. ' ')
  end
  return {0, now, record, delay, past}
end

-- A listener is woken once. It reads the match again, and that puts it back on the list.
local fields = {'match', new, 'listeners', listening == '1' and channel .. ' ' or '', number, round}
redis.call('HSET', key, unpack(fields))
if over == '1' then redis.call('HDEL', key, 'listeners') end

-- A phase starts when it is saved, however long the write took to get here.
local late = phase_start == '0' and 0 or now - phase_start
if math.abs(late) > 50 then
  redis.call('HSET', key, 'delay', late)
else
  late = 0
  if delay then redis.call('HDEL', key, 'delay') end
end

if expires_at ~= '0' then
  redis.call('PEXPIREAT', key, expires_at + late)
elseif not record then
  redis.call('PERSIST', key)
end
for listener in (listeners or ''):gmatch('%S+') do
  if listener ~= channel then redis.call('PUBLISH', listener, key) end
end
return late == 0 and now or {1, now, new, tostring(late), false}
