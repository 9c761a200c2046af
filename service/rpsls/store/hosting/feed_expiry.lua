-- Goes before a script that needs the id of a feed's newest expired event. `marks` outlives the stream, and holds the
-- ids of the `newest` event and of the last that was `trimmed`.
local feed, marks, keep_ms, marks_ms = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
local oldest_kept = math.max(1, now - keep_ms)

local function last_expired()
  -- Reading backwards is slow, so it is done only if the first entry has expired.
  local first = redis.call('XRANGE', feed, '-', '+', 'COUNT', 1)[1]
  if first and tonumber(first[1]:match('%d+')) < oldest_kept then
    return redis.call('XREVRANGE', feed, oldest_kept - 1, '-', 'COUNT', 1)[1][1]
  end
  return redis.call('HGET', marks, first and 'trimmed' or 'newest')
end

