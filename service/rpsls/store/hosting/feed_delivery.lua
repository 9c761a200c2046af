-- Gives {webhook, record, time} of an event that is still to be delivered, or with "settle" notes that it no longer is.
-- The webhook is empty, and is found in the match or tournament, unless release 1.1.0 added the event.
local feed, subject, id = KEYS[1], KEYS[2], ARGV[1]
if ARGV[2] == 'settle' then return redis.call('HDEL', subject, id) end
local untried = redis.call('HGET', subject, 'untried')
if untried then redis.call('HSET', subject, 'untried', (untried:gsub('%S+ ', {[id .. ' '] = ''}))) end
local webhook, entry = redis.call('HGET', subject, id), redis.call('XRANGE', feed, id, id)[1]
return webhook and entry and {webhook, entry[2][2], now}
