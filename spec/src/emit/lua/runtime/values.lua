-- Adds the values of the schema's types to Wireshark's tree.
--
-- A value's `source` is `{ tvb, path_of, shows_private }`: its bytes, and how to show what they refer to.
local Fields = require("fields")
local Int = require("int")
local Query = require("query")
local Real = require("real")
local Text = require("text")

local add, range = Fields.add, Fields.range

-- Each adds a value under `parent`, and gives its item and a few words for the line above.
local show = {}

local function value_in(parent, source, bound, value, from, to)
    if value ~= nil then
        return show[bound.view.kind](parent, source, bound, value, from, to)
    end
end

function show.integer(parent, source, bound, value, from, to)
    local name = bound.view.names and bound.view.names[value]
    return add(parent, bound.slot, range(source.tvb, from, to), value), name or Int.decimal(value)
end

function show.flag(parent, source, bound, value, from, to)
    return add(parent, bound.slot, range(source.tvb, from, to), value), value == 1 and "true" or "false"
end

function show.marker(parent, source, bound, value, from, to)
    if value == 1 then
        return add(parent, bound.slot, range(source.tvb, from, to), value), ""
    end
end

function show.real(parent, source, bound, value, from, to)
    local real = Real.of(bound.view, value)
    return add(parent, bound.slot, range(source.tvb, from, to), real), string.format("%.9g", real)
end

local function show_text(decode)
    return function(parent, source, bound, value, from, to)
        local text = decode(value)
        return add(parent, bound.slot, range(source.tvb, from, to), text), #text <= 60 and '"' .. text .. '"' or nil
    end
end

show.text, show.engine_string = show_text(Text.from_utf8), show_text(Text.from_engine_string)

function show.hex(parent, source, bound, value, from, to)
    local count, per_byte = Query.len(value), bound.view.holds_bits and 8 or 1
    local digits = {}
    for first = 1, count, per_byte do
        local byte = 0
        for index = math.min(first + per_byte - 1, count), first, -1 do
            byte = 2 * byte + value[index]
        end
        digits[#digits + 1] = string.format("%02x", byte)
    end
    local text = table.concat(digits) .. (bound.view.holds_bits and string.format("/%d", count) or "")
    return add(parent, bound.slot, range(source.tvb, from, to), text), #text <= 60 and text or nil
end

function show.private(parent, source, bound, value, from, to)
    if source.shows_private then
        return value_in(parent, source, bound.inner, value, from, to)
    end
    return add(parent, bound.slot, range(source.tvb, from, to), "(hidden)"), "(hidden)"
end

-- Any reference can also be found by the fields of its record, which are hidden unless it has more than an id.
function show.object(parent, source, bound, value, from, to)
    local bytes, path = range(source.tvb, from, to), source.path_of and source.path_of(value)
    local item = value_in(parent, source, bound.inner, value, from, to)
    if value.path then
        add(item, Fields.framing["object_head.has_path"], bytes, 1):set_hidden()
        add(item, Fields.framing.object_path, bytes):set_hidden()
        path = Text.name(value.path)
    else
        item:set_hidden()
        item = add(parent, bound.slot, bytes)
        add(item, bound.id, bytes, value.id)
        if path then
            add(item, bound.path, bytes, path):set_generated()
        end
    end
    local summary = Int.decimal(value.id) .. (path and " " .. path or "")
    item:set_text(Text.printable(bound.title .. ": " .. summary))
    return item, summary
end

function show.first(parent, source, bound, value, from, to)
    return value_in(parent, source, bound.inner, value.Chosen, from, to)
end

function show.triple(parent, source, bound, value, from, to)
    local item, words = add(parent, bound.slot, range(source.tvb, from, to)), {}
    local reals, at = Real.triple(bound.view, value), (value.Chosen or value).At
    for axis, slot in ipairs(bound.parts) do
        local real, bytes = reals[axis], range(source.tvb, at[axis], at[axis + 1])
        add(item, slot, bytes, real)
        if bound.short then
            add(item, bound.short[axis], bytes, real):set_hidden()
        end
        words[axis] = string.format("%.9g", real)
    end
    local summary = "(" .. table.concat(words, ", ") .. ")"
    item:set_text(bound.title .. ": " .. summary)
    return item, summary
end

function show.list(parent, source, bound, value, from, to)
    local item, count = add(parent, bound.slot, range(source.tvb, from, to)), Query.len(value)
    for index = 1, count do
        value_in(item, source, bound.inner, value[index], value.At[index], value.At[index + 1])
    end
    item:set_text(bound.title .. ": " .. Text.counted(count, "item"))
    return item, Int.decimal(count)
end

function show.choice(parent, source, bound, value, from, to)
    local item = add(parent, bound.slot, range(source.tvb, from, to))
    local _, words = value_in(item, source, bound.parts[value.Index], value.Chosen, from, to)
    local summary = bound.view.parts[value.Index].name .. (words and " " .. words or "")
    item:set_text(Text.printable(bound.title .. ": " .. summary))
    return item, summary
end

function show.record(parent, source, bound, value, from, to)
    local item, said = add(parent, bound.slot, range(source.tvb, from, to)), {}
    for index, part in ipairs(bound.view.parts) do
        local key = part.key or part.name
        local _, words = value_in(item, source, bound.parts[index], value[key], value.At[key], value.To[key])
        said[#said + 1] = words and (words == "" and part.name or part.name .. " " .. words)
    end
    item:set_text(Text.printable(bound.title .. (#said > 0 and ": " or "") .. table.concat(said, ", ")))
    return item
end

return { add = value_in }
