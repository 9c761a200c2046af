-- One step of taking a player's id out of a host's listings. Returns the cursor for the next.
local cursor, player = ARGV[1], ARGV[2]
local step = redis.call('ZSCAN', KEYS[1], cursor, 'MATCH', '* ' .. player .. '*', 'COUNT', 200)
for index = 1, #step[2], 2 do
  local listing, expires_at = step[2][index], step[2][index + 1]
  local without = listing:gsub(' %S+', {[' ' .. player] = ' '})
  if without ~= listing then
    redis.call('ZADD', KEYS[1], 'GT', expires_at, without)
    redis.call('ZREM', KEYS[1], listing)
  end
end
return step[1]
