-- Finding by trial which of the engine's classes an undescribed one derives from.
local Classes = require("classes")
local Cursor = require("cursor")
local Handles = require("handles")
local Limits = require("limits")
local Matching = require("matching")

local Trial = {}

-- A handle that is further past a candidate's last is taken for a misreading.
local LIKELY_OWN_HANDLES = 100

-- The candidate after it has read on from a handle, or nil if the bits contradict it.
local function after_reading(walk, cursor, object, handle, candidate)
    local class = candidate.class
    local after = { class = class, points = candidate.points, handles = {} }
    for known in pairs(candidate.handles) do
        after.handles[known] = true
    end
    while handle and not Classes.type_in(walk.known.properties, object, handle) do
        local wire_type = (Classes.member(class, "properties", handle) or {}).type
        if not wire_type or wire_type.has_unknown_tags then
            break
        end
        local node, reader = Handles.attempt(cursor, wire_type, handle, class.last_handle + LIKELY_OWN_HANDLES)
        if not node or node.noncanonical then
            return nil
        end
        after.points = after.points + (after.handles[handle] and 0 or 1)
        after.handles[handle] = true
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
        survivors[#survivors + 1] = after_reading(walk, cursor, object, handle, candidate)
    end
    Matching.learn(walk, object, "trials", match.trials + 1)
    Matching.learn(walk, object, "candidates", survivors)
    Matching.learn(walk, object, "class", Matching.elect(survivors))
end

return Trial
