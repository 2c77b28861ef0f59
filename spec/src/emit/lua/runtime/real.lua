-- What the numbers of a value stand for, going by its view.
local Int = require("int")

local Real = {}

function Real.of(view, value)
    if view.is_float then
        return value
    end
    return Int.real(value) * (view.times or 1) / view.over
end

-- The forms of a tagged vector after the first: whole centimetres, and two sizes of float.
local FORMS = { [2] = { over = 1 }, [3] = { is_float = true }, [4] = { is_float = true } }

function Real.triple(view, value)
    local each, components = FORMS[value.Index or 1] or view.inner, value.Chosen or value
    return { Real.of(each, components[1]), Real.of(each, components[2]), Real.of(each, components[3]) }
end

-- The vector that some names of fields lead to. Past the last name, any field that is there will do.
function Real.vector(view, value, name, ...)
    if view.kind == "triple" then
        return Real.triple(view, value)
    elseif view.kind == "first" then
        return Real.vector(view.inner, value.Chosen)
    end
    for _, part in ipairs(view.kind == "record" and view.parts or {}) do
        local field = value[part.key or part.name]
        if field and part.name == (name or part.name) then
            return Real.vector(part.view, field, ...)
        end
    end
end

function Real.distance(a, b)
    return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
end

return Real
