-- Gives up a place that still waits, and returns its {match, seat, pairing}.
-- If KEYS lacks the place's queue, it changes nothing and returns {"needs", keys}.
local place = redis.call('HMGET', KEYS[1], 'match', 'seat', 'pairing', 'queue')
if place[4] then
  if KEYS[2] ~= place[4] then return {'needs', {place[4], place[4] .. ':expiries'}} end
  redis.call('ZREM', KEYS[2], ARGV[1])
  redis.call('ZREM', KEYS[3], ARGV[1])
  redis.call('DEL', KEYS[1])
end
return {place[1], place[2], place[3]}
