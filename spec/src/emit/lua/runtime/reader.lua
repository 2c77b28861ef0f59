-- Reads bits, lowest first, from `at` up to `stop`. A fault is thrown, and `Reader.try` catches it.
local Int = require("int")

local Reader = {}
Reader.__index = Reader

local byte, floor = string.byte, math.floor
local POWERS = {}
for exponent = 0, 52 do
    POWERS[exponent] = Int.pow2(exponent)
end

function Reader.new(bytes, at, stop)
    return setmetatable({ bytes = bytes, at = at, stop = stop }, Reader)
end

-- Gives what `action` gives, or nil and its fault. A mistake in the code is no fault of the bits.
function Reader.try(action, ...)
    local is_done, result = pcall(action, ...)
    if is_done then
        return result
    elseif type(result) ~= "table" then
        error(result, 0)
    end
    return nil, result
end

function Reader:copy()
    return Reader.new(self.bytes, self.at, self.stop)
end

function Reader:left()
    return self.stop - self.at
end

function Reader:fail(kind, detail, at)
    error({ kind = kind, detail = detail, at = at or self.at })
end

-- Notes the first field that differs from its `<-`.
function Reader:expect(found, written, at, field, clause)
    if Int.compare(found, written) ~= 0 and not (self.noncanonical and self.noncanonical.at <= at) then
        local detail = "%s is %s, where a writer puts %s [%s]"
        self.noncanonical = { at = at, detail = detail:format(field, Int.decimal(found), Int.decimal(written), clause) }
    end
end

-- Moves past some bits, and gives where they start.
function Reader:skip(bits)
    local at = self.at
    if bits > self.stop - at then
        self:fail("truncated", string.format("this takes %d bits, with %d left", bits, self.stop - at))
    end
    self.at = at + bits
    return at
end

-- A reader of the next bits alone.
function Reader:take(bits)
    local at = self:skip(bits)
    return Reader.new(self.bytes, at, at + bits)
end

function Reader:unsigned(width)
    if width > 32 then
        local wide = self:take(width)
        local low = wide:unsigned(32)
        return Int.add(low, Int.mul(wide:unsigned(width - 32), POWERS[32]))
    end
    local at = self:skip(width)
    local index = floor(at / 8) + 1
    local a, b, c, d, e = byte(self.bytes, index, index + 4)
    local word = (a or 0) + 256 * ((b or 0) + 256 * ((c or 0) + 256 * ((d or 0) + 256 * (e or 0))))
    return floor(word / POWERS[at % 8]) % POWERS[width]
end

function Reader:signed(width)
    local raw = self:unsigned(width)
    return Int.compare(raw, Int.pow2(width - 1)) < 0 and raw or Int.sub(raw, Int.pow2(width))
end

function Reader:biased(width)
    return Int.sub(self:unsigned(width), Int.pow2(width - 1))
end

function Reader:float(width)
    local bits, fraction_bits = self:take(width), width == 32 and 23 or 52
    local fraction, exponent = bits:unsigned(fraction_bits), bits:unsigned(width - fraction_bits - 1)
    local sign, bias = 1.0 - 2 * bits:unsigned(1), width == 32 and 127 or 1023
    if exponent == 2 * bias + 1 then
        return fraction == 0 and sign * math.huge or 0 / 0
    end
    local significand = fraction / POWERS[fraction_bits] + math.min(exponent, 1)
    return sign * significand * 2 ^ (math.max(exponent, 1) - bias)
end

-- The outermost list or record that is being read is `unfinished`, so that a fault does not lose it.
function Reader:begin(value)
    self.unfinished = self.unfinished or value
    return value
end

function Reader:finish(value)
    if self.unfinished == value then
        self.unfinished = nil
    end
    return value
end

-- Gives a record, and the tables for where each of its fields starts and ends.
function Reader:begin_record()
    local record = self:begin({ At = {}, To = {} })
    return record, record.At, record.To
end

-- `goes_on` is told how many have been read. `At` has where each item starts, and the end.
local function items_while(reader, goes_on, read_item)
    local items, index = reader:begin({ At = { reader.at } }), 0
    while goes_on(index) do
        index = index + 1
        items[index] = read_item()
        items.At[index + 1] = reader.at
    end
    return reader:finish(items)
end

-- With no count, items follow while a byte remains.
function Reader:items(count, read_item)
    return items_while(self, function(index)
        return count and index < count or not count and self:left() >= 8
    end, read_item)
end

function Reader:items_to_end(read_item)
    return items_while(self, function()
        return self:left() > 0
    end, read_item)
end

-- An item's first field is read ahead. If it is `last`, its bits end the list.
function Reader:items_until(read_item, read_field, last)
    return items_while(self, function()
        local start = self.at
        if Int.compare(read_field(), last) == 0 then
            return false
        end
        self.at = start
        return true
    end, read_item)
end

function Reader:count(count, least_bits)
    if Int.compare(count, 0) < 0 then
        self:fail("forbidden", "a list cannot have " .. Int.decimal(count) .. " items")
    elseif Int.compare(count, floor(self:left() / least_bits)) > 0 then
        self:fail("count_too_large", Int.decimal(count) .. " items cannot fit in the bits that are left")
    end
    return count
end

function Reader:list(count, least_bits, read_item)
    return self:items(self:count(count, least_bits), read_item)
end

-- A list of flags that looks each up when it is asked for. `Bits` is a reader of them all.
function Reader:bits(count)
    local bits = self:take(self:count(count, 1))
    local function start_of(_, index)
        return bits.at + index - 1
    end
    local function flag(_, index)
        if type(index) == "number" and index >= 1 and index <= count then
            return Reader.new(bits.bytes, bits.at + index - 1, bits.stop):unsigned(1)
        end
    end
    return setmetatable({ Bits = bits, At = setmetatable({}, { __index = start_of }) }, { __index = flag })
end

-- Reads a value that sees no bit past `length`, and must leave none.
function Reader:region(length, read_value)
    local outer_stop = self.stop
    self.stop = self.at + self:count(length, 1)
    local is_done, value = pcall(read_value)
    local left = self:left()
    self.stop = outer_stop
    if not is_done then
        error(value, 0)
    elseif left > 0 then
        self:fail("trailing_bits", string.format("this ends with %d bits of its length left over", left))
    end
    return value
end

-- A reader of all that is left in several others.
function Reader.joined(readers)
    local bytes, pending, held, total = {}, 0, 0, 0
    for _, part in ipairs(readers) do
        local source = part:copy()
        total = total + source:left()
        while source:left() > 0 do
            local width = math.min(8 - held, source:left())
            pending, held = pending + source:unsigned(width) * POWERS[held], held + width
            if held == 8 then
                bytes[#bytes + 1], pending, held = string.char(pending), 0, 0
            end
        end
    end
    return Reader.new(table.concat(bytes) .. (held > 0 and string.char(pending) or ""), 0, total)
end

return Reader
