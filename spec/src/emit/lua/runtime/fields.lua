-- Wireshark's fields: the framing's own, and one for each part of each of the schema's types.
-- luacheck: read globals ProtoField UInt64 Int64
local Int = require("int")
local Released = require("released")
local Text = require("text")

local Fields = { all = {} }

local by_name = {}

-- Parts of the same name share a field. Where their types differ, the type joins the later's name.
local function define(name, kind, title, names, description)
    local known = by_name[name]
    if known and known.kind ~= kind then
        return define(name .. "_" .. kind, kind, title, names, description)
    elseif not known then
        local filter = "posewire." .. name
        local field
        if kind == "none" then
            field = ProtoField.none(filter, title, description)
        elseif kind == "double" then
            field = ProtoField.double(filter, title, nil, description)
        elseif kind == "string" then
            field = ProtoField.string(filter, title, nil, description)
        else
            field = ProtoField[kind](filter, title, nil, names, nil, description)
        end
        by_name[name] = { field = field, kind = kind, title = title, synonyms = {} }
        Fields.all[#Fields.all + 1] = field
        for index, synonym in ipairs(Released.synonyms[name] or {}) do
            by_name[name].synonyms[index] = define(synonym, kind, title)
        end
    end
    return by_name[name]
end

Fields.framing = {}
for _, row in ipairs({
    { "from_server", "bool", "From the server" },
    { "duplicate_of", "framenum", "Duplicate of frame" },
    { "bunch", "none", "Bunch" },
    { "channel", "uint32", "Channel" },
    { "class", "string", "Class" },
    { "actor", "uint64", "Actor" },
    { "reassembled", "none", "Reassembled bunch" },
    { "reassembled_in", "framenum", "Read in frame" },
    { "fragment", "framenum", "From frame" },
    { "control", "uint32", "Control message" },
    { "netspeed", "uint32", "Net speed" },
    { "block", "none", "Content block" },
    { "subobject", "string", "Subobject's name" },
    { "subobject_class", "string", "Subobject's class" },
    { "length", "uint32", "Length in bits" },
    { "checksums", "bool", "Checksums" },
    { "handle", "uint32", "Handle" },
    { "type", "string", "Type" },
    { "property", "string", "Property" },
    { "placed.uid", "uint64", "Placed player" },
    { "placed.x", "double", "X" },
    { "placed.y", "double", "Y" },
    { "placed.z", "double", "Z" },
    { "placed.yaw", "double", "Yaw" },
    { "unplaced", "uint32", "Players that cannot be placed" },
    { "field_index", "uint32", "Field" },
    { "call", "string", "Call" },
    { "array", "string", "Array" },
    { "unknown", "string", "Bits after the handle" },
    { "skipped", "uint32", "Bits skipped" },
    { "cause", "string", "Cause" },
    -- The rest are hidden.
    { "exports_header", "uint32", "Count" },
    { "object_head.has_path", "bool", "Has path" },
    { "object_path", "none", "Object path" },
    { "block_header", "none", "Block header" },
    { "block_header.has_properties", "bool", "Has properties" },
    { "block_header.is_actor", "bool", "Is actor" },
    { "stable_name", "bool", "Stable name" },
    { "destroyed", "bool", "Destroyed" },
    { "outer_is_actor", "bool", "Outer is the actor" },
    { "role", "uint32", "Role" },
    { "flag", "bool", "Flag" },
}) do
    Fields.framing[row[1]] = define(row[1], row[2], row[3])
end

local function title_of(name)
    return (name:gsub("_", " "):gsub("^%l", string.upper))
end

local AXES = { "x", "y", "z" }
local KINDS = { flag = "bool", marker = "bool", real = "double", text = "string", engine_string = "string" }
KINDS.hex = "string"

-- A view says how a value is shown. Binding it gives each of its parts a field.
local function bind(view, name, title, description)
    if view.kind == "first" then
        return { view = view, inner = bind(view.inner, name, title, description) }
    elseif view.name then
        name, title = view.name, title or title_of(view.name)
        if view.bound then
            return { view = view, slot = view.bound.slot, title = title, parts = view.bound.parts }
        end
    end
    title = title or title_of(name:match("[^.]*$"))
    if view.kind == "private" then
        local slot = define(name .. ".hidden", "string", title)
        return { view = view, slot = slot, title = title, inner = bind(view.inner, name, title, description) }
    end
    local bound = { view = view, title = title, parts = {} }
    local own_name = view.kind == "list" and name .. ".list" or name
    local own_title = view.name and title_of(name) or title
    bound.slot = define(own_name, view.type or KINDS[view.kind] or "none", own_title, view.names, description)
    if view.kind == "list" then
        bound.inner = bind(view.inner, name, view.inner.kind ~= "record" and title or nil, description)
    elseif view.kind == "object" then
        bound.inner = bind(view.inner, name .. ".sent", title)
        bound.id, bound.path = define(name .. ".id", "uint64", "Id"), define(name .. ".path", "string", "Path")
    end
    for index, axis in ipairs(view.kind == "triple" and (view.axes or AXES) or {}) do
        bound.parts[index] = define(name .. "." .. axis, "double", title_of(axis))
    end
    for index, part in ipairs(view.parts or {}) do
        local inner = bind(part.view, name .. "." .. part.filter, title_of(part.name), part.comment)
        bound.parts[index] = inner
        for axis = 1, part.is_position and #AXES or 0 do
            inner.short = inner.short or {}
            inner.short[axis] = define(name .. "." .. AXES[axis], "double", title_of(AXES[axis]))
        end
    end
    if view.name then
        view.bound = bound
    end
    return bound
end

function Fields.bind(wire_type, title)
    wire_type.bound = wire_type.bound or bind(wire_type.view, wire_type.filter, title)
end

-- A number or a string, as the field takes it.
local function value_for(slot, value)
    local kind = slot.kind
    if kind == "uint64" or kind == "int64" then
        local low, high = Int.halves(value)
        return (kind == "int64" and Int64 or UInt64).new(math.floor(low), math.floor(high))
    elseif kind == "string" then
        return Text.printable(type(value) == "string" and value or Int.decimal(value))
    elseif kind == "bool" then
        return value ~= 0
    end
    return kind == "double" and value or math.floor(value)
end

-- Adds a field to the tree, and gives its item.
function Fields.add(parent, slot, bytes, value)
    for _, synonym in ipairs(slot.synonyms) do
        Fields.add(parent, synonym, bytes, value):set_hidden()
    end
    if slot.kind == "none" then
        return parent:add(slot.field, bytes)
    end
    return parent:add(slot.field, bytes, value_for(slot, value))
end

-- The bytes that hold some bits.
function Fields.range(tvb, from, to)
    if not from or to <= from then
        return tvb:range(0, 0)
    end
    local first = math.floor(from / 8)
    return tvb:range(first, math.ceil(to / 8) - first)
end

return Fields
