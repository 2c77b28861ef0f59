-- Finding the width of a gameplay tag, when no description gives it.
local Schema = require("schema")

local Tags = {}

-- The schema's own is the widest. Most games have over a hundred tags, so the search starts at 8.
local WIDEST = 16
local WIDTHS = { 8, 9, 10, 11, 12, 13, 14, 15, 16, 7, 6, 5, 4, 3, 2, 1 }

local function with_width(width, attempt)
    Schema.set_tag_width(width)
    local node, rest = attempt()
    Schema.set_tag_width(WIDEST)
    return node, rest
end

-- Gives what `attempt` gives, at the first width under which that is a node.
function Tags.attempt(walk, wire_type, attempt)
    if not wire_type.has_unknown_tags then
        return attempt()
    end
    for place = 0, #WIDTHS do
        local width = WIDTHS[place] or walk:recall("tag width") or WIDEST
        local node, rest = with_width(width, attempt)
        if node then
            walk.lessons["tag width"] = width
            return node, rest
        end
    end
    return attempt()
end

return Tags
