-- Lists a hosted match as open or finished, for its host and for each of its players, and forgets a few that expired.
-- Lists are ordered by their entries' text. KEYS[1] holds "entry player player" by time of expiry.
local expiries = KEYS[1]
local listing, finished, expires_at = unpack(ARGV)

local function each_list(of, act)
  local entry, players = of:match('(%S+)(.*)')
  act(expiries .. ':', entry)
  for player in players:gmatch('%S+') do act(expiries .. ':player:' .. player .. ':', entry) end
end

local function keep(key)
  -- Later than the match, so that a list outlasts a deadline that an outage has moved.
  redis.call('PEXPIREAT', key, math.max(redis.call('PEXPIRETIME', key), expires_at + 60000))
end

for _, expired in ipairs(redis.call('ZRANGE', expiries, 0, now, 'BYSCORE', 'LIMIT', 0, 4)) do
  redis.call('ZREM', expiries, expired)
  each_list(expired, function(list, entry)
    redis.call('ZREM', list .. 'open', entry)
    redis.call('ZREM', list .. 'finished', entry)
  end)
end

-- News of a match can come out of order, and a finished match never opens again.
if redis.call('ZSCORE', expiries .. ':finished', listing:match('%S+')) then return end
redis.call('ZADD', expiries, expires_at, listing)
keep(expiries)
each_list(listing, function(list, entry)
  if finished == '1' then redis.call('ZREM', list .. 'open', entry) end
  local key = list .. (finished == '1' and 'finished' or 'open')
  redis.call('ZADD', key, 0, entry)
  keep(key)
end)
