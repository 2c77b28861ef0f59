-- Finding the compact message (`actor.compact`), and placing its players as a client would.
local Handles = require("handles")
local Schema = require("schema")
local Text = require("text")

local Compact = {}

local settings, types = Schema.settings, Schema.framing

local FIRST_OWN_HANDLE = 16
-- The bits of x and y, and of z, in each shape (`compact.low`).
local ACROSS = { [0] = 8, 9, 10, 11, 8, 9, 10, 11, 8, 9, 10, 11, 0, 13 }
local UP = { [0] = 0, 0, 0, 0, 6, 7, 8, 9, 8, 9, 10, 11, 0, 13 }

-- `compact.nearest`
local function nearest(known, low, bits)
    local least = known - math.floor(2 ^ bits / 2)
    return (least + (low - least) % 2 ^ bits + 2 ^ 31) % 2 ^ 32 - 2 ^ 31
end

local function moved(player, entry)
    local from, low, across = player.location, entry.low, ACROSS[entry.shape]
    local x, y = nearest(from[1], low.x, across), nearest(from[2], low.y, across)
    return { uid = player.uid, location = { x, y, nearest(from[3], low.z, UP[entry.shape]) }, yaw = low.yaw }
end

-- The stream after a message, or nil if that is late. Earlier frames keep the stream as it was.
local function receive(stream, message)
    local ahead = stream and (message.number - stream.number) % 2 ^ 32
    if ahead and (ahead == 0 or ahead >= 2 ^ 31) then
        return nil
    end
    local known = ahead and ahead <= message.losses + 1 and stream.placed or {}
    local after = { number = message.number, placed = {}, unplaced = 0 }
    for slot, entry in ipairs(message.slots) do
        after.placed[slot] = entry.full or entry.low and known[slot] and moved(known[slot], entry) or nil
        after.unplaced = after.unplaced + (entry.low and not known[slot] and 1 or 0)
    end
    return after
end

-- The type's node, if it is canonical and only the handle that ends the list is left.
local function filling(cursor, wire_type, handle)
    local node, after = Handles.attempt(cursor, wire_type, handle)
    local ends_block = node and Handles.ends_block(after)
    return ends_block and not node.noncanonical and node or nil
end

local function looks_compact(walk, cursor, handle)
    local actor = walk.actor
    if handle ~= (settings.handle or FIRST_OWN_HANDLE) or actor.is_not_compact or actor.sync_handle then
        return false
    end
    local node = not filling(cursor, types.sync, handle) and filling(cursor, types.compact_sync, handle)
    if not node then
        walk:learn("is_not_compact", true)
        return false
    end
    local has_full_entry = false
    for _, entry in ipairs(node.value.slots) do
        has_full_entry = has_full_entry or entry.full ~= nil
    end
    return actor.is_replicator or has_full_entry and #node.value.slots >= 2
end

-- Notes each player that is placed, and says how many there are.
local function show(cursor, node, stream)
    local function worked_out(field, value)
        return { field = field, value = value, from = node.from, to = node.to, is_generated = true }
    end
    local count = 0
    for slot = 1, #node.value.slots do
        local player = stream.placed[slot]
        if player then
            local row = cursor:note(worked_out("placed.uid", player.uid))
            for axis, name in ipairs({ "x", "y", "z" }) do
                row[axis] = worked_out("placed." .. name, player.location[axis])
            end
            row[4] = worked_out("placed.yaw", player.yaw * 360 / 256)
            count = count + 1
        end
    end
    cursor:note(worked_out("unplaced", stream.unplaced))
    return count
end

-- Says whether the handle holds a compact message. `is_described` says that its class has one there.
function Compact.read(walk, cursor, handle, is_described)
    local actor = walk.actor
    if not (is_described or actor.compact_handle == handle or looks_compact(walk, cursor, handle)) then
        return false
    end
    local node, fault = Handles.attempt(cursor, types.compact_sync, handle)
    if not node then
        Handles.refuse("message", types.compact_sync, fault)
    end
    local stream = receive(actor.stream, node.value)
    walk:accept(cursor, node, not (is_described or actor.is_replicator), "CompactSync")
    local summary = stream and Text.counted(show(cursor, node, stream), "player") or "late"
    walk.events[#walk.events] = "CompactSync (" .. summary .. ")"
    walk:learn("compact_handle", handle)
    walk:learn("stream", stream or actor.stream)
    walk.score = walk.score + (node.noncanonical and 0 or 4)
    return true
end

return Compact
