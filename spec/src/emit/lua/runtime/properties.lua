-- An actor's properties, up to the first whose type is unknown (`actor.properties`).
local Limits = require("limits")
local Reader = require("reader")
local Schema = require("schema")
local Text = require("text")

local Properties = {}

local settings, types = Schema.settings, Schema.framing

local FIRST_OWN_HANDLE, EARLY_MOVEMENT = 16, 6
-- An RPC takes at least an index and a length, so fewer bits than this are a misreading.
local LEAST_RPC_BITS = 9
-- A sync message is looked for at this many handles.
local SEARCHED_HANDLES = 128

-- People write a class with the `A` of C++, or without a Blueprint's `_C`.
function Properties.is_class(pattern, class)
    local function is_spelled(name)
        return pattern:lower() == name:lower() or pattern:gsub("^A", ""):lower() == name:lower()
    end
    return pattern == "*" or class ~= nil and (is_spelled(class) or is_spelled((class:gsub("_C$", ""))))
end

-- The type in the last of some rules that is for this class and handle.
local function type_for(rules, class, handle)
    for index = #rules, 1, -1 do
        local rule = rules[index]
        if rule.handle == handle and Properties.is_class(rule.class, class) then
            return rule.type
        end
    end
end

local function is_too_short_for_rpcs(bits)
    return bits > 0 and bits < LEAST_RPC_BITS
end

-- The handle that comes next, if it may follow `handle`.
local function following(reader, handle)
    local after = reader:copy()
    local next_handle = Reader.try(types.packed_int.read, after)
    if next_handle and not after.noncanonical then
        local fits = next_handle > handle or next_handle == 0 and not is_too_short_for_rpcs(after:left())
        return fits and next_handle or nil
    end
end

-- Tries a type. Gives its node and the reader after it, or nil and why it does not fit.
local function attempt(cursor, wire_type, handle)
    local trial = cursor:trial()
    local _, fault = Reader.try(trial.read, trial, wire_type)
    if not fault and not following(trial.reader, handle) then
        fault = { detail = "no handle follows it", at = trial.reader.at }
    end
    if fault then
        return nil, fault
    end
    return trial.node[1], trial.reader
end

local function refuse(cause, wire_type, fault)
    fault.cause, fault.detail = cause, wire_type.name .. ": " .. fault.detail
    error(fault)
end

local function accept(walk, cursor, node, is_guess, summary)
    local name = node.type.name:match("^[%w_]+") or node.type.name
    cursor.node.suffix = node.type.name
    cursor:note({ field = "type", value = name, is_generated = true })
    cursor:note(node)
    if is_guess then
        cursor:note({ expert = "guessed" })
    end
    cursor.reader.at = node.to
    walk.events[#walk.events + 1] = summary or name .. (walk.actor.class and " " .. walk.actor.class or "")
end

local function movement(walk, cursor, handle)
    local wire_type = type_for(settings.movement, walk.actor.class) or types.movement
    local node, fault = attempt(cursor, wire_type, handle)
    -- The settings are not on the wire, so anything odd is more likely their fault than the data's.
    if not node or node.noncanonical then
        refuse("movement", wire_type, node and node.noncanonical or fault)
    end
    accept(walk, cursor, node, not walk.actor.id)
    walk.score = walk.score + 2
end

local REFERENCES = { [13] = "Owner", [15] = "Instigator" }
local ATTACHMENT = {
    [0] = { "Attachment parent" },
    { "Attachment offset", types.attachment_vector },
    { "Attachment scale", types.attachment_vector },
    { "Attachment rotation", types.attachment_rotation },
    { "Attachment socket", types.attachment_socket },
    { "Attachment component" },
}

-- One of `AActor`'s own (`actor.handles`).
local function inherited(walk, cursor, handle)
    local attachment = ATTACHMENT[handle - (walk.movement_handle == EARLY_MOVEMENT and 7 or 6)]
    walk.is_sensitive = walk.is_sensitive or handle >= 5
    -- Attachments are rare, and almost any bits can be read as one.
    walk.score = walk.score - (attachment and 1 or 0)
    if handle == walk.movement_handle then
        movement(walk, cursor, handle)
    elseif attachment and attachment[2] then
        cursor:read(attachment[2], attachment[1])
    elseif attachment or REFERENCES[handle] then
        walk:reference(cursor, REFERENCES[handle] or attachment[1])
    elseif handle == 5 or handle == 14 then
        cursor:unsigned("role", settings.net_version >= 17 and 3 or 2)
    else
        cursor:flag("flag")
    end
end

local function declared(walk, cursor, handle, wire_type)
    local node, fault = attempt(cursor, wire_type, handle)
    if not node then
        refuse("property", wire_type, fault)
    end
    accept(walk, cursor, node, not walk.actor.id)
    walk.score = walk.score + (node.noncanonical and 0 or 2)
end

-- Says whether the handle holds a sync message (`actor.sync`).
local function sync(walk, cursor, handle)
    local actor = walk.actor
    local expected = settings.handle or actor.sync_handle
    local is_usual = handle == (expected or FIRST_OWN_HANDLE)
    local is_known = actor.sync_handle == handle or actor.is_replicator and is_usual
    local is_ruled_out = actor[handle] or handle >= FIRST_OWN_HANDLE + SEARCHED_HANDLES
    if not is_known and (expected and expected ~= handle or is_ruled_out) then
        return false
    end
    local node, after = attempt(cursor, types.sync, handle)
    local ends_block = node and after:left() == 8 and following(after, handle) == 0
    if is_known and (not node or node.noncanonical and not ends_block) then
        refuse("message", types.sync, node and node.noncanonical or after)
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
    accept(walk, cursor, node, not actor.is_replicator, "Sync (" .. Text.counted(players, "player") .. ")")
    walk:learn("sync_handle", handle)
    walk.score = walk.score + ((players == 0 or node.noncanonical) and 0 or 4)
    return true
end

-- Says whether the property's type is known.
local function property(walk, cursor, handle)
    local wire_type = type_for(walk.properties, walk.actor.class, handle)
    if handle < FIRST_OWN_HANDLE then
        inherited(walk, cursor, handle)
    elseif wire_type then
        declared(walk, cursor, handle, wire_type)
    elseif not sync(walk, cursor, handle) then
        local sample = cursor.reader:copy():take(math.min(cursor:left(), Limits.sample_bits))
        local hex = Text.hex(Reader.joined({ sample }).bytes)
        cursor.node.suffix, walk.unknown_handle = "unknown type", walk.unknown_handle or handle
        cursor:note({ field = "unknown", value = hex, from = sample.at, to = sample.stop })
        cursor:skip(cursor:left(), "This property and all after it")
        return false
    end
    walk.score = walk.score + 1
    return true
end

function Properties.read(walk, cursor)
    if cursor:flag("checksums") then
        cursor:fail("checksums")
    end
    local previous = 0
    repeat
        local handle, node = cursor:packed("handle")
        if handle == 0 then
            node.suffix = "the end"
            walk.score = walk.score + (cursor:left() == 0 and 3 or 0)
            if is_too_short_for_rpcs(cursor:left()) then
                cursor:fail("payload", "too few bits follow the properties to be an RPC")
            end
            return cursor:skip(cursor:left(), "RPCs, skipped")
        elseif handle <= previous then
            cursor:fail("payload", "handles must rise")
        end
        previous = handle
        local is_known = cursor:under(node, function(inner)
            return property(walk, inner, handle)
        end)
    until not is_known
end

return Properties
