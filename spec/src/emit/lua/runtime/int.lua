-- Exact integers, for Lua 5.2 has only doubles.
--
-- Below 2^53 in size, an integer is always a plain number. Any other is six limbs of 24 bits in
-- two's complement, lowest first, with the sign in the last.
local Int = {}

local floor = math.floor
local BASE, LIMBS, EXACT = 16777216, 6, 9007199254740992

local function carried(limbs)
    local carry = 0
    for index = 1, LIMBS do
        local sum = (limbs[index] or 0) + carry
        carry = floor(sum / BASE)
        limbs[index] = sum - carry * BASE
    end
    if limbs[LIMBS] >= BASE / 2 then
        limbs[LIMBS] = limbs[LIMBS] - BASE
    end
    return limbs
end

local function widened(n)
    return type(n) == "number" and carried({ n }) or n
end

local function narrowed(limbs)
    local n = 0.0
    for index = LIMBS, 1, -1 do
        n = n * BASE + limbs[index]
    end
    return -EXACT < n and n < EXACT and floor(n) or limbs
end

local function are_plain(a, b)
    return type(a) == "number" and type(b) == "number"
end

local function add(a, b, sign)
    if are_plain(a, b) and math.abs(a + sign * b) < EXACT then
        return a + sign * b
    end
    local x, y, sum = widened(a), widened(b), {}
    for index = 1, LIMBS do
        sum[index] = x[index] + sign * y[index]
    end
    return narrowed(carried(sum))
end

function Int.add(a, b)
    return add(a, b, 1)
end

function Int.sub(a, b)
    return add(a, b, -1)
end

function Int.mul(a, b)
    if a == 0 or b == 0 then
        return 0
    elseif are_plain(a, b) and math.abs((a + 0.0) * b) < EXACT then
        return a * b
    end
    local x, y, product = widened(a), widened(b), {}
    for i = 1, LIMBS do
        for j = 1, LIMBS + 1 - i do
            product[i + j - 1] = (product[i + j - 1] or 0) + x[i] * y[j]
        end
    end
    return narrowed(carried(product))
end

-- Below, at or above zero, as `a` is below, at or above `b`.
function Int.compare(a, b)
    if are_plain(a, b) then
        return a - b
    elseif type(a) == "number" then
        return b[LIMBS] < 0 and 1 or -1
    elseif type(b) == "number" then
        return a[LIMBS] < 0 and -1 or 1
    end
    local index = LIMBS
    while index > 1 and a[index] == b[index] do
        index = index - 1
    end
    return a[index] - b[index]
end

function Int.min(a, b)
    return Int.compare(a, b) <= 0 and a or b
end

function Int.max(a, b)
    return Int.compare(a, b) >= 0 and a or b
end

function Int.abs(n)
    return Int.compare(n, 0) < 0 and Int.sub(0, n) or n
end

local powers = { [0] = 1 }
for exponent = 1, 127 do
    powers[exponent] = Int.mul(powers[exponent - 1], 2)
end

function Int.pow2(exponent)
    return powers[exponent]
end

function Int.bit_length(n)
    local size, length = Int.abs(n), 0
    if type(size) == "table" then
        local top = LIMBS
        while size[top] == 0 do
            top = top - 1
        end
        size, length = size[top], 24 * (top - 1)
    end
    while size >= 1 do
        size, length = size / 2, length + 1
    end
    return length
end

function Int.signed_width(n)
    return Int.bit_length(Int.compare(n, 0) < 0 and Int.add(n, 1) or n) + 1
end

-- The quotient and the remainder. Neither operand is negative.
function Int.divide(a, b)
    if are_plain(a, b) then
        return floor(a / b), a % b
    elseif type(a) == "number" then
        return 0, a
    elseif type(b) == "number" and b <= BASE then
        local limbs, rest = {}, 0
        for index = LIMBS, 1, -1 do
            rest = rest * BASE + a[index]
            limbs[index], rest = floor(rest / b), rest % b
        end
        return narrowed(limbs), rest
    end
    local quotient, rest = 0, a
    for shift = Int.bit_length(a) - Int.bit_length(b), 0, -1 do
        local part = Int.mul(b, powers[shift])
        if Int.compare(part, rest) <= 0 then
            quotient, rest = Int.add(quotient, powers[shift]), Int.sub(rest, part)
        end
    end
    return quotient, rest
end

function Int.div(a, b)
    return (Int.divide(a, b))
end

function Int.rem(a, b)
    return (select(2, Int.divide(a, b)))
end

function Int.decimal(n)
    if type(n) == "number" then
        -- Adding zero turns a double's -0 into 0.
        return string.format("%.0f", n + 0)
    elseif n[LIMBS] < 0 then
        return "-" .. Int.decimal(Int.abs(n))
    end
    local high, low = Int.divide(n, 10000000)
    return Int.decimal(high) .. string.format("%07.0f", low)
end

function Int.parse(digits)
    local n = 0
    for index = 1, #digits do
        n = Int.add(Int.mul(n, 10), digits:byte(index) - 48)
    end
    return n
end

-- The nearest double.
function Int.real(n)
    return type(n) == "number" and n + 0.0 or tonumber(Int.decimal(n) .. ".0")
end

-- The low and the high 32 bits of 64, in two's complement.
function Int.halves(n)
    local limbs = widened(n)
    return limbs[1] + limbs[2] % 256 * BASE, floor(limbs[2] / 256) + limbs[3] % 65536 * 65536
end

return Int
