-- Adds to the bytes that a client keeps in Redis, and returns how many it keeps now.
-- Each field of the hash is a time, in seconds, and holds the bytes that will be gone by then.
local key = KEYS[1]
local expiring, keep_seconds, permanent = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local seconds = math.floor(now / 1000)

if expiring > 0 then
  -- Rounding the time up keeps the hash to a few fields.
  local step = math.ceil(keep_seconds / 16)
  redis.call('HINCRBY', key, step * math.ceil((seconds + 1 + keep_seconds) / step), expiring)
end
if permanent > 0 then redis.call('HINCRBY', key, 'permanent', permanent) end

local fields, kept, last = redis.call('HGETALL', key), 0, 0
for index = 1, #fields, 2 do
  local gone = tonumber(fields[index]) or math.huge
  if gone <= seconds then
    redis.call('HDEL', key, fields[index])
  else
    kept, last = kept + fields[index + 1], math.max(last, gone)
  end
end
if last == math.huge then
  redis.call('PERSIST', key)
elseif expiring > 0 then
  redis.call('EXPIREAT', key, last)
end
return kept
