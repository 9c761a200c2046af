-- Tells an applicant which match is theirs: the oldest that waits in the pool, or else their own, which then waits.
-- Their ticket remembers the answer, so that a repeated request is not seated twice.
local pool, ticket = KEYS[1], KEYS[2]
local own, gone, seated, keep_ms = unpack(ARGV)

-- `gone` waits no longer: this applicant has just joined it, or found that nobody can.
redis.call('ZREM', pool, gone)
local given = redis.call('GET', ticket)
if seated == '1' or (given and given ~= gone) then return given end

-- A match stays in the pool until it is known to be gone, since this server may die before its applicant joins.
local oldest = redis.call('ZRANGE', pool, 0, 0)[1]
if not oldest then
  local time = redis.call('TIME')
  redis.call('ZADD', pool, time[1] * 1e6 + time[2], own)
  redis.call('PEXPIRE', pool, keep_ms)
end
redis.call('SET', ticket, oldest or own, 'PX', keep_ms)
return oldest or own
