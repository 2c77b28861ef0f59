-- What an expression can ask about a field that is more than one number.
--
-- A value is an integer, a float, nil if absent, a list, a record, or a choice `{ Index, Chosen }`.
-- A schema's names are put in lower case, so they never meet these keys.
local Int = require("int")

local Query = {}

-- The items that a value holds, looking through a choice. A lone number is its own only item.
local function items_of(value)
    if type(value) == "table" and value.Index then
        return items_of(value.Chosen)
    end
    return type(value) == "table" and value.At and value or { value }
end

function Query.len(value)
    local items = items_of(value)
    return items.Bits and items.Bits:left() or items.At and #items.At - 1 or #items
end

function Query.is(choice, index)
    return choice ~= nil and choice.Index == index
end

-- Whether a choice holds one of a set of alternatives. With no set, any value will do.
local function is_among(value, alternatives)
    return not alternatives or value ~= nil and alternatives[value.Index]
end

-- `floats` says which alternatives hold floats.
function Query.finite(value, floats)
    for _, real in ipairs(is_among(value, floats) and items_of(value) or {}) do
        if real - real ~= 0 then
            return false
        end
    end
    return true
end

local function widest(width_of)
    return function(value, integers)
        local width = 0
        for _, n in ipairs(is_among(value, integers) and items_of(value) or {}) do
            width = math.max(width, width_of(n))
        end
        return width
    end
end

Query.bit_length = widest(Int.bit_length)
Query.signed_width = widest(Int.signed_width)

return Query
