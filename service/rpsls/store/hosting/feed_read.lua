-- Gives the id of the newest expired event, and then the id and record of each kept event after a cursor.
-- A page ends early once it has this many bytes.
local cursor, limit, room = ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
local cursor_time = tonumber(cursor:match('%d+'))

local marks_left = redis.call('PTTL', marks)
if marks_left < 0 then
  -- Release 1.1.0 kept no marks.
  local newest = redis.call('XREVRANGE', feed, '+', '-', 'COUNT', 1)[1]
  if newest then redis.call('HSET', marks, 'newest', newest[1]) end
end
-- A quiet feed's marks stay for as long as it is read.
if marks_left < marks_ms - 24 * 3600 * 1000 then redis.call('PEXPIRE', marks, marks_ms) end

local expired = last_expired()
if not expired and cursor_time > 0 and cursor_time < now - marks_ms and redis.call('EXISTS', marks) == 0 then
  -- The marks have expired too, so any event since this cursor may have.
  expired = string.format('%d-0', oldest_kept - 1)
end

local page, from = {expired or '0-0'}, cursor_time < oldest_kept and oldest_kept or '(' .. cursor
while limit > 0 and room > 0 do
  local entries = redis.call('XRANGE', feed, from, '+', 'COUNT', math.min(limit, 20))
  for _, entry in ipairs(entries) do
    page[#page + 1] = entry[1]
    page[#page + 1] = entry[2][2]
    from, limit, room = '(' .. entry[1], limit - 1, room - #entry[2][2]
  end
  if #entries < 20 then break end
end
return page
