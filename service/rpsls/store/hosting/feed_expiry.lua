-- Goes before a script that needs the id of a feed's newest expired event. `marks` outlives the stream, and holds the
-- ids of the `newest` event and of the last that was `trimmed`.
local feed, marks, keep_ms, marks_ms = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
local oldest_kept = math.max(1, now - keep_ms)

local function last_expired()
  local untrimmed = redis.call('XREVRANGE', feed, oldest_kept - 1, '-', 'COUNT', 1)[1]
  if untrimmed then return untrimmed[1] end
  return redis.call('HGET', marks, redis.call('EXISTS', feed) == 1 and 'trimmed' or 'newest')
end

