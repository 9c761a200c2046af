-- Records that the service is up. A long silence before this beat was an outage, and is logged as "start end".
-- Returns the time, 1 if the caller's newest outage is still in the log, and the outages after it, or else all.
local heartbeat, outages = KEYS[1], KEYS[2]
local silence, newest, most = tonumber(ARGV[1]), ARGV[2], ARGV[3]

-- A cluster that is moving a slot refuses a script if only some of its keys exist.
redis.call('ZADD', outages, 0, 'none')

local last = tonumber(redis.call('SET', heartbeat, now, 'GET'))
if last and now - last > silence then
  -- An outage that ended at the last beat is still going on.
  local earlier = redis.call('ZRANGE', outages, last, last, 'BYSCORE')[1]
  if earlier then redis.call('ZREM', outages, earlier) end
  redis.call('ZADD', outages, now, string.format('%d %d', earlier and earlier:match('%d+') or last, now))
  redis.call('ZREMRANGEBYRANK', outages, 0, -most - 1)
elseif last and now < last then
  -- The clock has gone back, which has itself given every match that much time. No outage may lie ahead.
  for _, outage in ipairs(redis.call('ZRANGE', outages, string.format('(%d', now), '+inf', 'BYSCORE')) do
    redis.call('ZREM', outages, outage)
    local start = tonumber(outage:match('%d+'))
    if start < now then redis.call('ZADD', outages, now, string.format('%d %d', start, now)) end
  end
end
local known_until = redis.call('ZSCORE', outages, newest)
return {now, known_until and 1 or 0, redis.call('ZRANGE', outages, '(' .. (known_until or 0), '+inf', 'BYSCORE')}
