-- Finding the sync message (`actor.sync`).
local Handles = require("handles")
local Schema = require("schema")
local Text = require("text")

local Sync = {}

local settings, types = Schema.settings, Schema.framing

local FIRST_OWN_HANDLE = 16
-- A sync message is looked for at this many handles.
local SEARCHED_HANDLES = 128

-- Says whether the handle holds a sync message. `is_described` says that its class has one there.
function Sync.read(walk, cursor, handle, is_described)
    local actor = walk.actor
    local expected = settings.handle or actor.sync_handle
    local is_usual = handle == (expected or FIRST_OWN_HANDLE)
    local is_known = is_described or actor.sync_handle == handle or actor.is_replicator and is_usual
    local is_ruled_out = actor[handle] or handle >= FIRST_OWN_HANDLE + SEARCHED_HANDLES
    if not is_known and (expected and expected ~= handle or is_ruled_out) then
        return false
    end
    local node, after = Handles.attempt(cursor, types.sync, handle)
    local ends_block = node and Handles.ends_block(after)
    if is_known and (not node or node.noncanonical and not ends_block) then
        Handles.refuse("message", types.sync, node and node.noncanonical or after)
    elseif not is_known then
        if not ends_block or node.noncanonical then
            walk:learn(handle, "not a sync message")
            return false
        elseif #node.value.players <= ((is_usual or actor.is_replicator) and 0 or 1) then
            -- Too short to be sure of, but it may be one.
            return false
        end
    end
    local players = #node.value.players
    local is_guess = not (is_described or actor.is_replicator)
    walk:accept(cursor, node, is_guess, "Sync (" .. Text.counted(players, "player") .. ")")
    walk:learn("sync_handle", handle)
    walk.score = walk.score + ((players == 0 or node.noncanonical) and 0 or 4)
    return true
end

return Sync
