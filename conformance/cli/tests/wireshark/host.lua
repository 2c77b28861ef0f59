-- Stands in for Wireshark, under a Lua that the installed one does not have.
--
-- Usage: lua host.lua PLUGIN < DATAGRAMS, with a line `NUMBER SOURCE PORT DESTINATION PORT HEX` for each.
-- It dissects them all in order, then again in a shuffled order, and prints that second visit as PDML.
local api = setmetatable({}, { __index = _G })
local protocol, lines

local function integer(n, least, most)
    assert(n % 1 == 0 and n >= least and n <= most, "not an integer in range: " .. n)
    return string.format("%.0f", n)
end

local function wide(format)
    return {
        new = function(low, high)
            integer(low, 0, 2 ^ 32 - 1)
            integer(high, 0, 2 ^ 32 - 1)
            -- Lua 5.4's integers wrap at 64 bits, as Wireshark's do.
            return { digits = format(high * 0x100000000 + low) }
        end,
    }
end
api.Int64 = wide(tostring)
api.UInt64 = wide(function(n)
    local tens = (n >> 1) // 5
    return (tens > 0 and tens or "") .. n - 10 * tens
end)

local function digits(value)
    return value.digits
end

local SHOWN = {
    none = function() return "" end,
    string = function(text) return assert(utf8.len(text)) and text end,
    bool = function(flag) return assert(type(flag) == "boolean") and flag and "1" or "0" end,
    double = function(real) return string.format("%.17g", real) end,
    framenum = function(n) return integer(n, 1, 2 ^ 32 - 1) end,
    uint32 = function(n) return integer(n, 0, 2 ^ 32 - 1) end,
    int32 = function(n) return integer(n, -2 ^ 31, 2 ^ 31 - 1) end,
    uint64 = digits,
    int64 = digits,
}
api.ProtoField = {}
for kind, show in pairs(SHOWN) do
    api.ProtoField[kind] = function(name, _, _, names)
        return { name = name, show = show, names = type(names) == "table" and names or {} }
    end
end

local function ignore() end
local function itself(_, key) return key end
api.expert = { group = setmetatable({}, { __index = itself }), severity = setmetatable({}, { __index = itself }) }
api.ProtoExpert = { new = function(name) return { name = name, show = SHOWN.none, names = {} } end }
api.Pref = { uint = itself, string = itself, bool = itself }
local ports = { add = ignore, add_for_decode_as = ignore, get_dissector = function() return nil end }
api.DissectorTable = { get = function() return ports end }
function api.Proto(name)
    protocol = { name = name, prefs = {}, show = SHOWN.none, names = {} }
    return protocol
end

local function tvb_of(bytes)
    local function len() return #bytes end
    local function range(_, first, count)
        return assert(not first or integer(first, 0, #bytes) and integer(count, 0, #bytes - first))
    end
    return { len = len, reported_len = len, range = range, raw = function() return bytes end }
end
api.ByteArray = { new = function(bytes) return { tvb = function() return tvb_of(bytes) end } end }

local Item = { set_text = ignore, append_text = ignore, set_generated = ignore }
Item.__index = Item
function Item:add(field, _, value)
    local item = setmetatable({ name = field.name, show = field.show(value), label = field.names[value] }, Item)
    self[#self + 1] = item
    return item
end
function Item:add_proto_expert_info(expert)
    self:add(expert)
end
function Item:set_hidden()
    self.is_hidden = true
end

local function write(item, indent)
    local show = item.show:gsub("&", "&amp;"):gsub('"', "&quot;"):gsub("<", "&lt;"):gsub(">", "&gt;")
    lines[#lines + 1] = string.format('%s<field name="%s" showname=": %s (" %sshow="%s"%s>', indent, item.name,
        item.label or "", item.is_hidden and 'hide="yes" ' or "", show, #item == 0 and "/" or "")
    for _, child in ipairs(item) do
        write(child, indent .. "  ")
    end
end

local function visit(frame)
    local root = setmetatable({}, Item)
    protocol.dissector(frame.tvb, frame, root)
    lines = { string.format('<field name="num" show="%d"/>', frame.number) }
    write(root[1], "")
    return table.concat(lines, "\n")
end

assert(loadfile(arg[1], "t", api))()
protocol.init()
local frames = {}
for line in io.lines() do
    local number, src, src_port, dst, dst_port, hex = line:match("(%d+) (%S+) (%d+) (%S+) (%d+) (%x+)")
    local bytes = hex:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)
    local frame = { number = tonumber(number), src = src, dst = dst, tvb = tvb_of(bytes), cols = {} }
    frame.src_port, frame.dst_port, frame.match_uint = tonumber(src_port), tonumber(dst_port), 7777
    visit(frame)
    frames[#frames + 1] = frame
end
for _, frame in ipairs(frames) do
    frame.in_order = visit(frame)
end
math.randomseed(1)
while #frames > 0 do
    local frame = table.remove(frames, math.random(#frames))
    assert(visit(frame) == frame.in_order, "a frame depends on the order of the visits")
    print(frame.in_order)
end
