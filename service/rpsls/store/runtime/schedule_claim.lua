-- Hands out jobs that are due, each with how late it is. They fall due again unless they are removed in time.
local most, lease_ms = unpack(ARGV)
local due, jobs = redis.call('ZRANGE', KEYS[1], 0, now, 'BYSCORE', 'LIMIT', 0, most, 'WITHSCORES'), {}
for index = 1, #due, 2 do
  redis.call('ZADD', KEYS[1], now + lease_ms, due[index])
  jobs[#jobs + 1] = {due[index], now - due[index + 1]}
end
return jobs
