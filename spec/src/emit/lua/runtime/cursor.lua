-- A reader that notes what it reads, as a tree of nodes.
--
-- A node covers the bits `from` to `to`, and its children are its list part. It is one of:
--   { type, value, label }    a value of one of the schema's types
--   { field, value, text }    one of the framing's own fields
--   { expert, text }          a remark
-- With `is_hidden`, only filters see it.
local Reader = require("reader")
local Text = require("text")

local Cursor = {}
Cursor.__index = Cursor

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

-- Gives the value, and its node. After a fault, the node has the fields or items that were read.
function Cursor:read(wire_type, label)
    local reader = self.reader
    local node = { type = wire_type, label = label, from = reader.at }
    reader.noncanonical, reader.unfinished = nil, nil
    local value, fault = Reader.try(wire_type.read, reader)
    node.value, node.to, node.noncanonical = value, reader.at, reader.noncanonical
    if not fault then
        return value, self:note(node)
    elseif reader.unfinished and (wire_type.view.kind == "record" or wire_type.view.kind == "list") then
        node.value = reader.unfinished
        fault.unfinished = self:note(node).value
    end
    error(fault)
end

function Cursor:unsigned(field, width)
    local from, value = self.reader.at, self.reader:unsigned(width)
    return value, self:note({ field = field, value = value, from = from, to = self.reader.at })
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

return Cursor
