-- A run of a match's finished rounds.
local fields = {}
for number = tonumber(ARGV[1]), tonumber(ARGV[2]) do fields[#fields + 1] = number end
return redis.call('HMGET', KEYS[1], unpack(fields))
