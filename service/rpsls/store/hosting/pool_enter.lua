-- Enters a player in a host's pool, or renews their place, and pairs them with whoever suits and has waited longest.
-- Returns the place's {match, seat, pairing}, or "new" if that would take a new place and none is allowed.
--
-- Which other places it needs depends on who waits. If KEYS lacks any, it changes nothing and returns {"needs", keys}.
--
-- A queue holds those who ask for the same match, scored by the band of their rating range and then by rating. No two
-- in a queue suit each other, so those in one band are spread out, and only a few of each band are ever looked at.
local place, queue, expiries = unpack(KEYS, 1, 3)
local pool, player, name, rating, range, stay_ms, after, may_enter, match, setup, unmade_ms = unpack(ARGV)
local BAND_WIDTH, LAST_BAND = 2 ^ 25, 24
rating, range = tonumber(rating), tonumber(range)

local old = redis.call('HMGET', place, 'match', 'seat', 'pairing', 'queue', 'since')
if old[1] and old[1] ~= after then return {old[1], old[2], old[3]} end
if not old[4] and may_enter == '0' then return 'new' end

local old_queue = old[4] or queue
local nearby, needed = {}, {old_queue, old_queue .. ':expiries'}
for band = 0, LAST_BAND do
  local middle, reach = band * BAND_WIDTH + rating, math.min(range, 2 ^ band - 1) + 0.001
  for _, other in ipairs(redis.call('ZRANGE', queue, middle - reach, middle + reach, 'BYSCORE')) do
    if other ~= player then nearby[#nearby + 1], needed[#needed + 1] = other, pool .. other end
  end
end
local declared = {}
for _, key in ipairs(KEYS) do declared[key] = true end
for _, key in ipairs(needed) do
  if not declared[key] then return {'needs', needed} end
end

redis.call('ZREM', needed[1], player)
redis.call('ZREM', needed[2], player)
local since = tonumber(old[5]) or time[1] * 1e6 + time[2]
redis.call('DEL', place)

local function dequeue(who)
  redis.call('ZREM', queue, who)
  redis.call('ZREM', expiries, who)
end
-- A place expires by itself, but its entry in the queue does not.
for _, gone in ipairs(redis.call('ZRANGE', expiries, 0, now - 1, 'BYSCORE', 'LIMIT', 0, 100)) do dequeue(gone) end

local best
for _, other in ipairs(nearby) do
  local theirs = redis.call('HMGET', pool .. other, 'queue', 'since', 'rating', 'range', 'name')
  if theirs[1] ~= queue then
    dequeue(other)
  elseif math.abs(rating - theirs[3]) <= math.min(range, theirs[4]) and (not best or theirs[2] + 0 < best.since) then
    best = {player = other, since = tonumber(theirs[2]), name = theirs[5]}
  end
end

if not best then
  local band = 0
  while 2 ^ band - 1 < range do band = band + 1 end
  redis.call('HSET', place, 'queue', queue, 'since', since, 'rating', rating, 'range', range, 'name', name)
  redis.call('PEXPIREAT', place, now + stay_ms)
  redis.call('ZADD', queue, band * BAND_WIDTH + rating, player)
  redis.call('ZADD', expiries, now + stay_ms, player)
  for _, key in ipairs{queue, expiries} do redis.call('PEXPIRE', key, math.max(redis.call('PTTL', key), stay_ms)) end
  return {false, false, false}
end

dequeue(best.player)
local a, b = best, {player = player, name = name}
if since < best.since then a, b = b, a end
local pairing = string.format(
  '{"format":2,"setup":%s,"a":{"player":"%s","name":%s},"b":{"player":"%s","name":%s}}',
  setup, a.player, a.name, b.player, b.name)
for seat, seated in pairs{a = a, b = b} do
  redis.call('DEL', pool .. seated.player)
  redis.call('HSET', pool .. seated.player, 'match', match, 'seat', seat, 'pairing', pairing)
  redis.call('PEXPIRE', pool .. seated.player, unmade_ms)
end
return {match, a.player == player and 'a' or 'b', pairing}
