-- Adds nodes and values to Wireshark's tree.
-- luacheck: read globals ByteArray ProtoExpert expert
local Fields = require("fields")
local Int = require("int")
local Query = require("query")
local Text = require("text")

local Tree = { experts = {} }

local experts = {}
for _, row in ipairs({
    { "malformed", "MALFORMED", "ERROR", "Malformed" },
    { "noncanonical", "PROTOCOL", "WARN", "Not canonical" },
    { "guessed", "ASSUMPTION", "NOTE", "The bits fit, but no name on the wire says that this is what they are" },
    { "gap", "SEQUENCE", "WARN", "Packets are missing before this one" },
    { "late", "SEQUENCE", "NOTE", "A later packet overtook this one" },
    { "duplicate", "SEQUENCE", "NOTE", "This packet has been seen before" },
    { "unacknowledged", "SEQUENCE", "WARN", "The client says that this packet never arrived" },
    { "undelivered", "SEQUENCE", "NOTE", "The client never read this bunch" },
    { "resent", "SEQUENCE", "NOTE", "This reliable bunch has been seen before" },
    { "early", "SEQUENCE", "NOTE", "This reliable bunch waits for an earlier one" },
    { "incomplete", "REASSEMBLE", "WARN", "The rest of this bunch is not in the capture" },
}) do
    local group = expert.group[row[2]] or expert.group.PROTOCOL
    experts[row[1]] = ProtoExpert.new("posewire.expert." .. row[1], row[4], group, expert.severity[row[3]])
    Tree.experts[#Tree.experts + 1] = experts[row[1]]
end

local CAUSES = {
    snap_length = "The capture cut the packet short",
    stop_bits = "The packet does not end with its stop bits",
    packet = "The packet's headers and bunches do not add up",
    exports = "A list of exports is malformed",
    payload = "An actor's bunch does not add up",
    checksums = "Properties have debugging checksums (turn off net.DoPropertyChecksum)",
    message = "A sync message is malformed",
    movement = "Movement does not fit its class's settings (see --movement)",
    property = "A property does not fit the type that was given for it",
}

-- The bytes that hold some bits.
local function range(tvb, from, to)
    if not from or to <= from then
        return tvb:range(0, 0)
    end
    local first = math.floor(from / 8)
    return tvb:range(first, math.ceil(to / 8) - first)
end

local function add(parent, slot, bytes, value)
    if slot.kind == "none" then
        return parent:add(slot.field, bytes)
    end
    return parent:add(slot.field, bytes, Fields.value(slot, value))
end

local function real_of(view, value)
    if view.is_float then
        return value
    end
    return Int.real(value) * (view.times or 1) / view.over
end

-- The forms of a tagged vector after the first: whole centimetres, and two sizes of float.
local FORMS = { [2] = { over = 1 }, [3] = { is_float = true }, [4] = { is_float = true } }

-- Each adds a value under `parent`, and gives its item and a few words for the line above.
local show = {}

local function value_in(parent, tvb, bound, value, from, to)
    if value ~= nil then
        return show[bound.view.kind](parent, tvb, bound, value, from, to)
    end
end

function show.integer(parent, tvb, bound, value, from, to)
    local name = bound.view.names and bound.view.names[value]
    return add(parent, bound.slot, range(tvb, from, to), value), name or Int.decimal(value)
end

function show.flag(parent, tvb, bound, value, from, to)
    return add(parent, bound.slot, range(tvb, from, to), value), value == 1 and "true" or "false"
end

function show.marker(parent, tvb, bound, value, from, to)
    if value == 1 then
        return add(parent, bound.slot, range(tvb, from, to), value), ""
    end
end

function show.real(parent, tvb, bound, value, from, to)
    local real = real_of(bound.view, value)
    return add(parent, bound.slot, range(tvb, from, to), real), string.format("%.9g", real)
end

local function show_text(decode)
    return function(parent, tvb, bound, value, from, to)
        local text = decode(value)
        return add(parent, bound.slot, range(tvb, from, to), text), #text <= 60 and '"' .. text .. '"' or nil
    end
end

show.text, show.engine_string = show_text(Text.from_utf8), show_text(Text.from_engine_string)

function show.hex(parent, tvb, bound, value, from, to)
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
    return add(parent, bound.slot, range(tvb, from, to), text), #text <= 60 and text or nil
end

function show.private(parent, tvb, bound, _, from, to)
    return add(parent, bound.slot, range(tvb, from, to), "(hidden)"), "(hidden)"
end

function show.first(parent, tvb, bound, value, from, to)
    return value_in(parent, tvb, bound.inner, value.Chosen, from, to)
end

function show.triple(parent, tvb, bound, value, from, to)
    local item, words = add(parent, bound.slot, range(tvb, from, to)), {}
    local view, components = FORMS[value.Index or 1] or bound.view.inner, value.Chosen or value
    for axis, slot in ipairs(bound.parts) do
        local real, bytes = real_of(view, components[axis]), range(tvb, components.At[axis], components.At[axis + 1])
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

function show.list(parent, tvb, bound, value, from, to)
    local item, count = add(parent, bound.slot, range(tvb, from, to)), Query.len(value)
    for index = 1, count do
        value_in(item, tvb, bound.inner, value[index], value.At[index], value.At[index + 1])
    end
    item:set_text(bound.title .. ": " .. Text.counted(count, "item"))
    return item, Int.decimal(count)
end

function show.choice(parent, tvb, bound, value, from, to)
    local item = add(parent, bound.slot, range(tvb, from, to))
    local _, words = value_in(item, tvb, bound.parts[value.Index], value.Chosen, from, to)
    local summary = bound.view.parts[value.Index].name .. (words and " " .. words or "")
    item:set_text(Text.printable(bound.title .. ": " .. summary))
    return item, summary
end

function show.record(parent, tvb, bound, value, from, to)
    local item, said = add(parent, bound.slot, range(tvb, from, to)), {}
    for index, part in ipairs(bound.view.parts) do
        local at, field = value.At, value[part.key or part.name]
        local _, words = value_in(item, tvb, bound.parts[index], field, at[part.at], at[part.at + 1])
        said[#said + 1] = words and (words == "" and part.name or part.name .. " " .. words)
    end
    item:set_text(Text.printable(bound.title .. (#said > 0 and ": " or "") .. table.concat(said, ", ")))
    return item
end

local function malformed(parent, tvb, node)
    local fault = node.fault
    local cause = node.cause == "exports" and node.cause or fault.cause or node.cause
    local where = fault.detail and string.format(" at bit %d: %s", fault.at, fault.detail)
    if fault.kind then
        where = string.format(": %s at bit %d: %s", fault.kind, fault.at, fault.detail)
    end
    local bytes = range(tvb, math.min(fault.at, 8 * tvb:len()), math.min(fault.at + 1, 8 * tvb:len()))
    local item = add(parent, Fields.framing.cause, bytes, cause)
    item:set_generated()
    item:add_proto_expert_info(experts.malformed, Text.printable(CAUSES[cause] .. (where or "")))
end

local function item_for(parent, tvb, node)
    if node.type then
        local bound = node.type.bound
        if node.label then
            bound = setmetatable({ title = node.label }, { __index = bound })
        end
        local item, words = value_in(parent, tvb, bound, node.value, node.from, node.to)
        if node.label and words then
            item:set_text(Text.printable(node.label .. ": " .. words))
        end
        return item or parent
    end
    local item = add(parent, Fields.framing[node.field], range(tvb, node.from, node.to), node.value)
    if node.text then
        item:set_text(Text.printable(node.text))
    elseif node.suffix then
        item:append_text(" (" .. node.suffix .. ")")
    end
    if node.is_generated then
        item:set_generated()
    end
    return item
end

function Tree.add(parent, tvb, nodes)
    for _, node in ipairs(nodes) do
        if node.fault then
            malformed(parent, tvb, node)
        elseif node.text and node.expert then
            parent:add_proto_expert_info(experts[node.expert], node.text)
        elseif node.expert then
            parent:add_proto_expert_info(experts[node.expert])
        else
            local has_source = node.source and node.source ~= ""
            local source = has_source and ByteArray.new(node.source, true):tvb("Reassembled bunch") or tvb
            local item = item_for(parent, source, node)
            if node.noncanonical then
                item:add_proto_expert_info(experts.noncanonical, "Not canonical: " .. node.noncanonical.detail)
            end
            Tree.add(item, source, node)
        end
    end
end

return Tree
