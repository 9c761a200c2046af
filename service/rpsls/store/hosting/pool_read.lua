-- A place's {match, seat, pairing}.
return redis.call('HMGET', KEYS[1], 'match', 'seat', 'pairing')
