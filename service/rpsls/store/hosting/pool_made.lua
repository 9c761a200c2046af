-- Notes in both players' places that their match exists, and keeps the places for a time. Later calls only shorten it.
for _, place in ipairs(KEYS) do
  if redis.call('HGET', place, 'match') == ARGV[1] then
    local first = redis.call('HDEL', place, 'pairing') == 1
    redis.call('PEXPIRE', place, ARGV[2], first and 'XX' or 'LT')
  end
end
