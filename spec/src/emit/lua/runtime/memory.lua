-- What a connection has learnt. Each lesson has a time, so that a frame which is shown again sees
-- just what it saw at first.
local Memory = {}
Memory.__index = Memory

function Memory.new()
    return setmetatable({ newest = {}, time = 0 }, Memory)
end

function Memory:keep(lessons)
    self.time = self.time + 1
    for key, value in pairs(lessons) do
        local newest = self.newest[key]
        if not newest or newest.value ~= value then
            self.newest[key] = { value = value, time = self.time, before = newest }
        end
    end
end

function Memory:recall(key, time)
    local lesson = self.newest[key]
    while lesson and lesson.time > time do
        lesson = lesson.before
    end
    return lesson and lesson.value
end

return Memory
