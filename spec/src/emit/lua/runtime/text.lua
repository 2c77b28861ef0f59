-- Text from the wire, as valid UTF-8.
local Limits = require("limits")

local Text = {}

local floor, REPLACEMENT = math.floor, 0xFFFD

local function encoded(point)
    local tail, room, lead = "", 0x80, 0
    while point >= room do
        tail, point = string.char(0x80 + point % 64) .. tail, floor(point / 64)
        room = lead == 0 and 0x20 or floor(room / 2)
        lead = 0x100 - 2 * room
    end
    return string.char(lead + point) .. tail
end

-- The first `count` units of UTF-16, or of Latin-1, which is its start.
local function from_utf16(units, count)
    local pieces, index = {}, 1
    while index <= count do
        local point, low = units[index], index < count and units[index + 1] or 0
        if point >= 0xD800 and point < 0xDC00 and low >= 0xDC00 and low < 0xE000 then
            point, index = 0x10000 + (point - 0xD800) * 0x400 + low - 0xDC00, index + 1
        elseif point >= 0xD800 and point < 0xE000 then
            point = REPLACEMENT
        end
        pieces[#pieces + 1], index = encoded(point), index + 1
    end
    return table.concat(pieces)
end

-- The second bytes that are legal after these first ones. After any other, all 64 are.
local SECOND = { [0xE0] = { 0xA0, 0xBF }, [0xED] = { 0x80, 0x9F }, [0xF0] = { 0x90, 0xBF }, [0xF4] = { 0x80, 0x8F } }
local ANY = { 0x80, 0xBF }

function Text.from_utf8(bytes)
    local pieces, index = {}, 1
    while bytes[index] do
        local first = bytes[index]
        local length = first < 0x80 and 1 or first < 0xC2 and 0 or first < 0xE0 and 2 or first < 0xF0 and 3
            or first < 0xF5 and 4 or 0
        local piece, allowed = string.char(first), SECOND[first] or ANY
        index = index + 1
        while #piece < length and bytes[index] and bytes[index] >= allowed[1] and bytes[index] <= allowed[2] do
            piece, index, allowed = piece .. string.char(bytes[index]), index + 1, ANY
        end
        pieces[#pieces + 1] = #piece == length and piece or encoded(REPLACEMENT)
    end
    return table.concat(pieces)
end

function Text.from_engine_string(choice)
    local units = choice.Chosen
    return from_utf16(units, units[#units] == 0 and #units - 1 or #units)
end

-- The start of an engine string, up to its first NUL.
function Text.name(choice)
    local units, count = choice.Chosen, 0
    while count < Limits.name_units and (units[count + 1] or 0) ~= 0 do
        count = count + 1
    end
    return from_utf16(units, count)
end

-- With control characters spelled out, so that it cannot steer a terminal or break a line.
function Text.printable(text)
    local function spelled(control)
        return string.format("\\x%02x", control:byte(-1))
    end
    return (text:gsub("[\0-\31\127]", spelled):gsub("\194[\128-\159]", spelled))
end

function Text.hex(bytes)
    return (bytes:gsub(".", function(one)
        return string.format("%02x", one:byte())
    end))
end

function Text.counted(count, noun)
    return string.format("%d %s%s", count, noun, count == 1 and "" or "s")
end

return Text
