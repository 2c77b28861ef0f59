-- What one delivered bunch says about an actor. A walk changes nothing, so it can be made again.
local Cursor = require("cursor")
local Properties = require("properties")
local Reader = require("reader")
local Schema = require("schema")

local Walk = {}
Walk.__index = Walk

local settings, types = Schema.settings, Schema.framing

-- The lengths that a class's own bits can have in an opening bunch (`actor.open`).
local CLASS_BITS = { 0, 8, 40, 72 }

-- An archetype is named for its class. An actor placed in a level has a number after that name.
local function class_of(name)
    local placed = name:match("^(.-)_UAID_") or name
    local class, number = placed:match("^(.*)_(%d+)$")
    return name:match("^Default__(.*)") or class and tonumber(number .. ".0") < 2 ^ 32 and class or placed
end

-- Earlier frames keep the actor as it was, so a change makes a new one.
function Walk:learn(key, value)
    if self.actor[key] ~= value then
        local actor = {}
        for old_key, old_value in pairs(self.actor) do
            actor[old_key] = old_value
        end
        actor[key] = value
        self.actor = actor
    end
end

function Walk:fail(cursor, fault)
    self.faults[#self.faults + 1] = fault
    -- Movement that does not fit says more about the class's settings than about the engine.
    self.score = self.score - (fault.cause == "movement" and 0 or 2)
    cursor:note({ expert = "malformed", fault = fault, cause = "payload" })
end

-- Gives the id, and the name that came with it or was exported before.
function Walk:reference(cursor, label)
    local id, path, node = cursor:reference(label)
    local exported = not path and self.names[id]
    if exported then
        self.names_used = self.names_used or {}
        self.names_used[id], node.text = exported, node.text .. " " .. exported
    end
    return id, path or exported or nil
end

-- Says whether a length and a body follow.
function Walk:subobject(cursor)
    if self:reference(cursor, "Subobject") == "0" then
        cursor:fail("payload", "a subobject has the id 0")
    elseif cursor:flag("stable_name") then
        return true
    end
    self.is_sensitive = true
    if settings.net_version >= 30 and cursor:flag("destroyed") then
        cursor:skip(8, "How")
        return false
    elseif self:reference(cursor, "Class") == "0" then
        return false
    elseif settings.net_version >= 18 and not cursor:flag("outer_is_actor") then
        self:reference(cursor, "Outer")
    end
    return true
end

function Walk:blocks(cursor, reads_bodies)
    local function block(inner)
        local header = inner:read(types.block_header)
        if header.is_actor == 0 and not self:subobject(inner) then
            return
        end
        local length = inner:packed("length")
        if reads_bodies and header.is_actor == 1 and header.has_properties == 1 then
            local body = Cursor.new(inner.reader:take(length), inner.node)
            local _, fault = Reader.try(Properties.read, self, body)
            if fault then
                self:fail(body, fault)
            end
        else
            inner:skip(length, header.is_actor == 1 and "RPCs, skipped" or "A subobject's body, skipped")
        end
    end
    while cursor:left() > 0 do
        cursor:under(cursor:note({ field = "block" }), block)
    end
    return true
end

function Walk:open(cursor)
    local id, name = self:reference(cursor, "Actor")
    local is_spawned = id:byte(-1) % 2 == 0 and cursor:left() > 0
    if is_spawned then
        name = select(2, self:reference(cursor, "Archetype"))
    end
    local class = name and class_of(name)
    self.actor = { id = id, class = class, is_replicator = class and Properties.is_class(settings.class, class) }
    self.events[#self.events + 1] = "Open " .. (class or "actor " .. id)
    if not is_spawned then
        return
    end
    self:reference(cursor, "Level")
    cursor:read(types.spawn)
    for _, bits in ipairs(CLASS_BITS) do
        local trial = cursor:trial()
        if Reader.try(trial.reader.skip, trial.reader, bits) and Reader.try(self.blocks, self, trial) then
            self.score = self.score + 2
            return cursor:skip(bits, "The class's own, skipped")
        end
    end
    cursor:fail("payload", "no blocks fit after the spawn")
end

function Walk:payload(cursor, head)
    if head.has_mapped then
        cursor:read(types.mapped_ids, "Must be mapped")
    end
    if head.open then
        self:open(cursor)
    end
    -- No block is believed unless all of them add up.
    self:blocks(cursor:trial())
    self:blocks(cursor, true)
end

-- `known` has the `actor` so far, exported `names`, the `movement_handle` and declared `properties`.
function Walk.over(head, payload, known)
    local walk = setmetatable({ node = {}, events = {}, faults = {}, score = 0 }, Walk)
    walk.actor, walk.names = known.actor, known.names or {}
    walk.movement_handle, walk.properties = known.movement_handle, known.properties
    local cursor = Cursor.new(payload:copy(), walk.node)
    local _, fault = Reader.try(walk.payload, walk, cursor, head)
    if fault then
        walk:fail(cursor, fault)
    end
    return walk
end

return Walk
