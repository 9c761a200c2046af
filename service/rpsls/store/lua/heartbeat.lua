-- Records that the service is up. A long silence before this beat was an outage, and is logged as "start end".
local heartbeat, outages = KEYS[1], KEYS[2]
local silence, known_until, most = tonumber(ARGV[1]), ARGV[2], ARGV[3]

-- A cluster that is moving a slot refuses a script if only some of its keys exist.
redis.call('ZADD', outages, 0, 'none')

local last = tonumber(redis.call('SET', heartbeat, now, 'GET'))
if last and now - last > silence then
  redis.call('ZADD', outages, now, string.format('%d %d', last, now))
  redis.call('ZREMRANGEBYRANK', outages, 0, -most - 1)
end
return {now, redis.call('ZRANGE', outages, '(' .. known_until, '+inf', 'BYSCORE')}
