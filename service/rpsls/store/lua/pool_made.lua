-- Notes in both players' places that their match exists, and keeps the places for as long as it can.
for _, place in ipairs(KEYS) do
  if redis.call('HGET', place, 'match') == ARGV[1] then
    redis.call('HDEL', place, 'pairing')
    redis.call('PEXPIRE', place, ARGV[2])
  end
end
