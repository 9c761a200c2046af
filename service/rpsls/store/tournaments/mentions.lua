-- Whether a tournament's record has each of these texts.
local record = redis.call('HGET', KEYS[1], 'tournament') or ''
for _, text in ipairs(ARGV) do
  if not record:find(text, 1, true) then return 0 end
end
return 1
