-- A reader that notes what it reads, as a tree of nodes.
--
-- A node covers the bits `from` to `to`, and its children are its list part. It is one of:
--   { type, value, label }    a value of one of the schema's types
--   { field, value, text }    one of the framing's own fields
--   { expert, text }          a remark
local Int = require("int")
local Limits = require("limits")
local Reader = require("reader")
local Schema = require("schema")
local Text = require("text")

local Cursor = {}
Cursor.__index = Cursor

local types = Schema.framing

function Cursor.new(reader, node)
    return setmetatable({ reader = reader, node = node or {} }, Cursor)
end

-- Reads from the same place, without moving or noting anything.
function Cursor:trial()
    return Cursor.new(self.reader:copy())
end

function Cursor:left()
    return self.reader:left()
end

function Cursor:fail(cause, detail)
    error({ cause = cause, detail = detail, at = self.reader.at })
end

function Cursor:note(node)
    self.node[#self.node + 1] = node
    return node
end

-- Gives the value, and its node.
function Cursor:read(wire_type, label)
    local reader, from = self.reader, self.reader.at
    reader.noncanonical = nil
    local value = wire_type.read(reader)
    local node = { type = wire_type, value = value, label = label, from = from, to = reader.at }
    node.noncanonical = reader.noncanonical
    return value, self:note(node)
end

function Cursor:unsigned(field, width)
    local from, value = self.reader.at, self.reader:unsigned(width)
    return value, self:note({ field = field, value = value, from = from, to = self.reader.at })
end

function Cursor:flag(field)
    return self:unsigned(field, 1) == 1
end

-- A `PackedInt` under one of the framing's own fields.
function Cursor:packed(field)
    local value, node = self:read(types.packed_int)
    node.type, node.field = nil, field
    return value, node
end

-- Moves past bits whose contents are not shown.
function Cursor:skip(bits, what)
    local from = self.reader:skip(bits)
    if bits > 0 then
        local text = what .. ": " .. Text.counted(bits, "bit")
        self:note({ field = "skipped", value = bits, text = text, from = from, to = from + bits })
    end
end

-- Reads several fields under one node, which spans them even if a fault ends the reading.
function Cursor:under(node, read)
    node.from = node.from or self.reader.at
    local result, fault = Reader.try(read, Cursor.new(self.reader, node))
    node.to = self.reader.at
    return fault and error(fault) or result
end

-- `name.reference`. Gives the id in decimal, the name if one came with it, and the node.
-- With a table of `exports`, every name is also put there.
function Cursor:reference(label, exports, depth)
    local node = self:note({ field = "object", text = label })
    local path
    local id = self:under(node, function(inner)
        local head = inner:read(exports and types.exported_head or types.object_head)
        local decimal = Int.decimal(head.id)
        if head.has_path == 1 then
            if depth == Limits.reference_depth then
                self:fail("payload", "outers nest past the limit of " .. Limits.reference_depth)
            end
            inner:reference("Outer", exports, (depth or 0) + 1)
            path = Text.name(inner:read(head.has_checksum == 1 and types.checked_path or types.object_path).path)
            if exports then
                exports[decimal] = path
            end
        end
        return decimal
    end)
    node.text = label .. ": " .. id .. (path and " " .. path or "")
    return id, path, node
end

return Cursor
