-- A place's {match, seat, pairing}. With a player's id, a place that still waits is given up.
local place = redis.call('HMGET', KEYS[1], 'match', 'seat', 'pairing', 'queue')
if ARGV[1] and place[4] then
  redis.call('ZREM', place[4], ARGV[1])
  redis.call('DEL', KEYS[1])
end
return {place[1], place[2], place[3]}
