-- Lists a hosted match as open or finished, for its host and each of its players. Returns a few expired listings.
-- After KEYS[1] come `open`, `finished` and `lasting` for each. Lists are ordered by their entries' text, and do not
-- expire while `lasting` has an entry, which is one that has no time of expiry yet.
local expiries = KEYS[1]
local listing, is_finished, expires_at, sets_expiry = unpack(ARGV)
local entry = listing:match('%S+')

-- News of a match can come out of order, and a finished match never opens again.
local was_finished = redis.call('ZSCORE', KEYS[3], entry)
if was_finished and sets_expiry == '0' then return {} end
-- A player whose lists have lost a finished match has been erased since this news was read.
local owners, position = {2}, 2
listing = listing:gsub(' %S+', function()
  position = position + 3
  if was_finished and not redis.call('ZSCORE', KEYS[position + 1], entry) then return ' ' end
  owners[#owners + 1] = position
end)
-- The request that makes a match and the job that follows it both list it.
if is_finished == '0' and expires_at ~= '' and redis.call('ZSCORE', expiries, listing) == expires_at then return {} end
if expires_at == '' then redis.call('ZREM', expiries, listing) else redis.call('ZADD', expiries, expires_at, listing) end

-- Later than the last match, so that a list outlasts a deadline that an outage has moved.
local last = (redis.call('ZRANGE', expiries, -1, -1, 'WITHSCORES')[2] or now) + 60000
redis.call('PEXPIREAT', expiries, last)
for _, first in ipairs(owners) do
  local open, finished, lasting = unpack(KEYS, first, first + 2)
  if is_finished == '1' then redis.call('ZREM', open, entry) end
  redis.call('ZADD', is_finished == '1' and finished or open, 0, entry)
  if expires_at == '' then redis.call('ZADD', lasting, 0, entry) else redis.call('ZREM', lasting, entry) end
  local lasts = redis.call('EXISTS', lasting) == 1
  for _, list in ipairs{open, finished} do
    if lasts then redis.call('PERSIST', list) else redis.call('PEXPIREAT', list, last) end
  end
end
return redis.call('ZRANGE', expiries, 0, now, 'BYSCORE', 'LIMIT', 0, 4)
