-- What one delivered bunch says about an actor. A walk changes nothing, so it can be made again.
local Blocks = require("blocks")
local Classes = require("classes")
local Cursor = require("cursor")
local Int = require("int")
local Objects = require("objects")
local Reader = require("reader")
local Real = require("real")
local Schema = require("schema")
local Text = require("text")

local Walk = {}
Walk.__index = Walk

local settings, types = Schema.settings, Schema.framing

-- The lengths that a class's own bits can have in an opening bunch (`actor.open`).
local CLASS_BITS = { 0, 8, 40, 72 }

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

function Walk:recall(key)
    return self.lessons[key] or self.known.memory:recall(key, self.known.time)
end

function Walk:fail(cursor, fault)
    self.faults[#self.faults + 1] = fault
    -- Movement that does not fit says more about the class's settings than about the engine.
    self.score = self.score - (fault.cause == "movement" and 0 or 2)
    cursor:note({ expert = "malformed", fault = fault, cause = "payload" })
end

-- Takes a value that `decode` gives a record of its type to, and names it in the Info column.
function Walk:accept(cursor, node, is_guess, summary)
    local name = node.type.name:match("^[%w_]+") or node.type.name
    cursor.node.suffix = node.type.name
    cursor:note({ field = "type", value = name, is_generated = true })
    cursor:note(node)
    if is_guess then
        cursor:note({ expert = "guessed" })
    end
    cursor.reader.at = node.to
    self.events[#self.events + 1] = summary or name .. (self.actor.class and " " .. self.actor.class or "")
end

function Walk:name_actor(opening)
    local named = opening.archetype or opening.actor
    local exported = self:recall(Objects.key(named)) or {}
    local name = named.path and Text.name(named.path) or exported.name
    local class = name and Classes.name_from(name)
    self.actor = {
        id = Int.decimal(opening.actor.id),
        class = class,
        checksum = exported.checksum,
        is_replicator = class and Classes.is_class(settings.class, class),
        spawned_at = opening.spawn and Real.vector(types.opening.view, opening, "spawn", "location"),
    }
    self.events[#self.events + 1] = "Open " .. (class or "actor " .. self.actor.id)
end

-- Says whether the actor was spawned.
function Walk:open(cursor)
    -- The bunch that tells of an actor's destruction ends after the actor.
    local ahead = cursor.reader:copy()
    if Reader.try(types.object.read, ahead) and ahead:left() == 0 then
        self:name_actor({ actor = cursor:read(types.object, "Actor") })
        return false
    end
    local opening, fault = Reader.try(cursor.read, cursor, types.opening)
    local read = opening or fault.unfinished
    if opening or read and read.archetype then
        self:name_actor(read)
    end
    return fault and error(fault) or opening.archetype ~= nil
end

-- The class's own bits have no length, so each that they can have is tried.
function Walk:blocks_after_spawn(cursor)
    for _, bits in ipairs(CLASS_BITS) do
        local reader = cursor.reader:copy()
        local blocks = Reader.try(reader.skip, reader, bits) and Reader.try(Blocks.split, self, reader)
        if blocks then
            self.score = self.score + 2
            cursor:skip(bits, "The class's own, skipped")
            return blocks
        end
    end
    cursor:fail("payload", "no blocks fit after the spawn")
end

function Walk:payload(cursor, head)
    if head.has_mapped then
        cursor:read(types.mapped_ids, "Must be mapped")
    end
    local is_spawned = head.open and self:open(cursor)
    Blocks.show(self, cursor, is_spawned and self:blocks_after_spawn(cursor) or Blocks.split(self, cursor.reader))
end

-- `known` has the `actor` so far, who sent the bunch, the connection's `memory` and the `time` to recall
-- it at, the `movement_handle` and declared `properties`. What is to be remembered goes in `lessons`.
function Walk.over(head, payload, known)
    local walk = { known = known, actor = known.actor, node = {}, events = {}, faults = {}, lessons = {}, score = 0 }
    walk.channel = head.channel
    setmetatable(walk, Walk)
    function walk.node.path_of(reference)
        return (walk:recall(Objects.key(reference)) or {}).path
    end
    local cursor = Cursor.new(payload:copy(), walk.node)
    local _, fault = Reader.try(walk.payload, walk, cursor, head)
    if fault then
        walk:fail(cursor, fault)
    end
    return walk
end

return Walk
