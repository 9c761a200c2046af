-- Goes before the script that makes a hosted match, and refuses one that would bring back an erased player.
-- The last argument is the seats that still name their players.
for seat in table.remove(ARGV):gmatch('.') do
  if redis.call('HEXISTS', KEYS[1], 'erased:' .. seat) == 1 and redis.call('HEXISTS', KEYS[1], 'match') == 0 then
    return {0, now, false, false, false}
  end
end
