-- `ReplicatedMovement`, whose settings are not on the wire.
local Classes = require("classes")
local Handles = require("handles")
local Real = require("real")
local Schema = require("schema")

local Movement = {}

-- Nearer to the origin than this, in centimetres, an actor could be anywhere at any scale.
local LEAST_DISTANCE = 50
-- How far an actor may have gone since it spawned, as a share of its distance from the origin.
local LEEWAY = 0.25

-- The one type with which an actor's first movement is about where it spawned.
local function type_that_gives(place, cursor, handle, property)
    local from_origin, near = Real.distance(place, { 0, 0, 0 }), {}
    for _, wire_type in ipairs(property.at_each_scale) do
        local node = Handles.attempt(cursor, wire_type, handle)
        local location = node and not node.noncanonical and Real.vector(wire_type.view, node.value, "location")
        if location and Real.distance(location, place) <= LEEWAY * from_origin then
            near[#near + 1] = wire_type
        end
    end
    return from_origin >= LEAST_DISTANCE and #near == 1 and near[1] or nil
end

-- That of the settings; or else the description's, at the scale that an opening has shown.
local function known_type(walk, cursor, object, handle, property)
    local given = Classes.type_in(Schema.settings.movement, object)
    if given then
        return given
    end
    local place, key = walk.actor.spawned_at, walk.actor.class and "movement " .. walk.actor.class
    local shown = place and type_that_gives(place, cursor, handle, property)
    walk:learn("spawned_at", nil)
    if shown and key then
        walk.lessons[key] = shown
    end
    return shown or key and walk:recall(key) or property.is_written and property.type
end

function Movement.read(walk, cursor, object, handle, property)
    local known = known_type(walk, cursor, object, handle, property)
    local wire_type = known or property.type
    local node, fault = Handles.attempt(cursor, wire_type, handle)
    -- Anything odd is more likely the fault of the settings than of the data.
    if not node or node.noncanonical then
        Handles.refuse("movement", wire_type, node and node.noncanonical or fault)
    end
    walk:accept(cursor, node, not (walk.actor.id and known))
    walk.score = walk.score + 2
end

return Movement
