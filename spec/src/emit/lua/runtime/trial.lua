-- Finding by trial which of the engine's classes an undescribed one derives from.
local Accounts = require("accounts")
local Classes = require("classes")
local Cursor = require("cursor")
local Handles = require("handles")
local Limits = require("limits")
local Matching = require("matching")

local Trial = {}

-- A handle that is further past a candidate's last is taken for a misreading.
local LIKELY_OWN_HANDLES = 100
-- A wrong class does not read this many different handles with no contradiction.
local PROOF = 6

-- The candidate after it has read on from a handle, or nil if the bits contradict it.
local function after_reading(cursor, handle, candidate)
    local class = candidate.class
    local after = { class = class, points = candidate.points, count = candidate.count, handles = {} }
    for known in pairs(candidate.handles) do
        after.handles[known] = true
    end
    while handle do
        local wire_type = (Classes.member(class, "properties", handle) or {}).type
        if not wire_type or wire_type.has_unknown_tags then
            break
        end
        local node, reader = Handles.attempt(cursor, wire_type, handle, class.last_handle + LIKELY_OWN_HANDLES)
        if not node or node.noncanonical then
            return nil
        end
        if not after.handles[handle] then
            if Accounts.may_show(cursor.reader, class, handle, node.to) then
                break
            end
            after.handles[handle], after.points, after.count = true, after.points + 1, after.count + 1
        end
        handle = Handles.next(reader)
        cursor = Cursor.new(reader)
    end
    return after
end

-- Reads the rest of a list with each candidate. Those that do not fit are dropped for good.
function Trial.run(walk, cursor, object, handle)
    local match, survivors = object.match, {}
    if #match.candidates == 0 or match.trials == Limits.trials then
        return
    end
    for _, candidate in ipairs(match.candidates) do
        survivors[#survivors + 1] = after_reading(cursor, handle, candidate)
    end
    Matching.learn(walk, object, "trials", match.trials + 1)
    Matching.learn(walk, object, "candidates", survivors)
    Matching.learn(walk, object, "class", Matching.elect(survivors))
end

-- Whether the elected class has read this handle, and too much else for that to be chance.
function Trial.has_proved(match, handle)
    for _, candidate in ipairs(match.candidates) do
        if candidate.class == match.class then
            return candidate.handles[handle] and (candidate.count >= PROOF or match.trials == Limits.trials)
        end
    end
end

return Trial
