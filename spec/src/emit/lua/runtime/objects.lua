-- The objects whose names have been exported (`actor.exports`). One is `{ name, path, checksum }`.
local Int = require("int")
local Limits = require("limits")
local Text = require("text")

local Objects = {}

-- What an object is remembered under.
function Objects.key(reference)
    return "object " .. Int.decimal(reference.id)
end

-- A path as the engine writes it, as in `/Game/Map.Map:PersistentLevel.Door_2`.
local function path_within(outer, name)
    local is_in_an_asset = outer:find(".", 1, true) and not outer:find(":", 1, true)
    return (#outer > Limits.path_bytes and "..." or outer) .. (is_in_an_asset and ":" or ".") .. name
end

-- Keeps an object that comes with its name, and its outers too.
function Objects.export(memory, reference)
    if reference.path then
        Objects.export(memory, reference.outer)
        local name, outer = Text.name(reference.path), memory:recall(Objects.key(reference.outer), memory.time)
        local object = { name = name, path = outer and path_within(outer.path, name) or name }
        -- A class with nothing to replicate has 0, which tells no class from another.
        object.checksum = reference.checksum ~= 0 and reference.checksum or nil
        memory:keep({ [Objects.key(reference)] = object })
    end
end

return Objects
