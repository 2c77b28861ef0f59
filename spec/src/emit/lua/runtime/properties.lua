-- A block's properties, up to the first whose type is unknown (`actor.properties`).
--
-- The schema reads the list a step at a time. What is decided here is the type of each handle.
local Accounts = require("accounts")
local Classes = require("classes")
local Compact = require("compact")
local Handles = require("handles")
local Limits = require("limits")
local Matching = require("matching")
local Movement = require("movement")
local Reader = require("reader")
local Released = require("released")
local Schema = require("schema")
local Sync = require("sync")
local Tags = require("tags")
local Text = require("text")
local Trial = require("trial")

local Properties = {}

local settings = Schema.settings

-- Where the schema has movement, if the wire may have it elsewhere.
local described_movement
for handle, property in pairs(settings.has_stock_actor and Classes.actor and Classes.actor.properties or {}) do
    described_movement = property.name == "ReplicatedMovement" and handle or described_movement
end

-- The highest handle that an object can have, if that is known.
local function last_handle(object)
    local class = Matching.sure_class(object)
    return class and class.is_complete and not object.match.differs and class.last_handle or nil
end

-- Says whether the handle holds either message.
local function players(walk, cursor, handle)
    return Compact.read(walk, cursor, handle) or Sync.read(walk, cursor, handle)
end

local function attempt(walk, cursor, object, handle, wire_type)
    return Tags.attempt(walk, wire_type, function()
        return Handles.attempt(cursor, wire_type, handle, last_handle(object))
    end)
end

local function declared(walk, cursor, object, handle, wire_type, property)
    local node, fault = Handles.attempt(cursor, wire_type, handle, last_handle(object))
    -- A wrong width can fit by chance, as when it takes in the next properties whole.
    local own_type = node and object.match.has_checksum and property and property.type
    local own = own_type and not own_type.has_unknown_tags and Handles.attempt(cursor, own_type, handle)
    if own and not own.noncanonical and own.to ~= node.to then
        node, fault = nil, { detail = "the class's own type ends elsewhere", at = own.to }
    end
    if not node then
        Handles.refuse("property", wire_type, fault)
    end
    walk:accept(cursor, node, not walk.actor.id)
    walk.score = walk.score + (node.noncanonical and 0 or 2)
end

local function described(walk, cursor, object, handle, property)
    local is_inherited = object.base and handle <= object.base.last_handle
    local node, fault = attempt(walk, cursor, object, handle, property.type)
    if not node then
        local is_users = object.match.is_described or not settings.has_stock_actor
        Handles.refuse(is_inherited and not is_users and "payload" or "property", property.type, fault)
    end
    node.label = property.name
    cursor:note(node)
    cursor.reader.at = node.to
    local is_unsure = object.match.candidates or object.match.differs
    if is_unsure and not is_inherited or property.type.has_unknown_tags then
        cursor:note({ expert = "guessed" })
    end
    if is_inherited and settings.has_stock_actor then
        Released.property(cursor, property.name, node)
    end
    -- Attachments are rare, and almost any bits can be read as one.
    walk.score = walk.score - (property.name:find("^AttachmentReplication%.") and 1 or 0)
end

local function unknown(walk, cursor, object, handle)
    cursor.node.suffix = (cursor.node.suffix and cursor.node.suffix .. ", " or "") .. "unknown type"
    if object.is_actor then
        local sample = cursor.reader:copy():take(math.min(cursor:left(), Limits.sample_bits))
        local hex = Text.hex(Reader.joined({ sample }).bytes)
        local node = cursor:note({ field = "unknown", value = hex, from = sample.at, to = sample.stop })
        node.is_private = (object.class_name or ""):find("PlayerState", 1, true)
            or Accounts.may_start_within(cursor.reader, handle, Limits.sample_bits)
        walk.unknown_handle = walk.unknown_handle or handle
    end
    cursor:skip(cursor:left(), "This property and all after it")
end

local function name_it(cursor, property, is_read)
    cursor.node.suffix = property.name
    if is_read then
        cursor:note({ field = "property", value = property.name, is_generated = true })
    end
end

-- Says whether the handle holds what the class that is guessed has there.
local function guessed(walk, cursor, object, handle, previous)
    if previous <= (object.base and object.base.last_handle or 0) then
        Trial.run(walk, cursor, object, handle)
    end
    local property = Classes.member(object.match.class, "properties", handle)
    local node = property and property.type and attempt(walk, cursor, object, handle, property.type)
    if not node then
        return false
    end
    local is_proved = Trial.has_proved(object.match, handle)
    if not is_proved and Accounts.may_show(cursor.reader, object.match.class, handle, node.to) then
        return false
    end
    name_it(cursor, property, true)
    described(walk, cursor, object, handle, property)
    return true
end

-- Says whether a handle that the object's class lacks could be read all the same.
local function undescribed(walk, cursor, object, handle, previous)
    local class = Matching.sure_class(object)
    if object.is_actor and players(walk, cursor, handle) then
        return true
    elseif class and class.is_complete then
        cursor:fail("property", class.name .. " has no such handle")
    end
    return not class and guessed(walk, cursor, object, handle, previous)
end

-- Says whether the property's type is known.
local function read_property(walk, cursor, object, handle, previous)
    local class = Matching.sure_class(object) or object.base
    local place = Handles.in_table(handle, walk.known.movement_handle, object.is_actor and described_movement)
    local property = Classes.member(class, "properties", place)
    local given = Classes.type_in(walk.known.properties, object, handle)
    if property then
        name_it(cursor, property, given or property.type)
        walk.is_sensitive = walk.is_sensitive or object.is_actor and handle >= 5 and handle <= 15
    end
    if given then
        local inherited = object.base and object.base.last_handle or 0
        if object.match.candidates and previous <= inherited and inherited < handle then
            Trial.run(walk, cursor, object, handle)
        end
        declared(walk, cursor, object, handle, given, property)
    elseif property and property.at_each_scale then
        Movement.read(walk, cursor, object, handle, property)
    elseif property and property.type and property.type.name == "Sync" then
        Sync.read(walk, cursor, handle, true)
    elseif property and property.type and property.type.name == "CompactSync" then
        Compact.read(walk, cursor, handle, true)
    elseif property and property.type then
        described(walk, cursor, object, handle, property)
    elseif property or not undescribed(walk, cursor, object, handle, previous) then
        unknown(walk, cursor, object, handle)
        return false
    end
    walk.score = walk.score + 1
    return true
end

-- Gives the handle, or nil at the list's end, and its node.
local function read_handle(cursor)
    local reader = cursor.reader
    local from = reader.at
    reader.noncanonical = nil
    local handle = Handles.next(reader)
    local node = { field = "handle", value = handle or 0, from = from, to = reader.at }
    node.noncanonical = reader.noncanonical
    return handle, cursor:note(node)
end

-- Leaves the cursor at the block's fields, or at its end if the list cannot be read that far.
function Properties.read(walk, cursor, object)
    local header, flag = cursor:read(Schema.framing.properties_header)
    flag.type, flag.field, flag.value = nil, "checksums", header.has_checksums or 0
    if flag.value == 1 then
        cursor:fail("checksums")
    end
    local previous = 0
    repeat
        local handle, node = read_handle(cursor)
        if not handle then
            node.suffix = "the end"
            walk.score = walk.score + (cursor:left() == 0 and 3 or 0)
            if not Handles.can_be_fields(cursor:left()) then
                cursor:fail("payload", "too few bits follow the properties to be an RPC")
            end
            return
        elseif handle <= previous or handle > Limits.handle then
            cursor:fail("payload", "handles must rise, up to " .. Limits.handle)
        end
        local is_known = cursor:under(node, function(inner)
            return read_property(walk, inner, object, handle, previous)
        end)
        previous = handle
    until not is_known
end

return Properties
