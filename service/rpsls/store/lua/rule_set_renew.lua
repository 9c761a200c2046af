-- Makes the leases of some entries last until a time, unless they last longer already.
for index = 2, #ARGV do redis.call('PEXPIREAT', KEYS[1] .. ':' .. ARGV[index], ARGV[1], 'GT') end
