-- The schema's classes, by their names.
local Schema = require("schema")

local Classes = {}

-- People write a class with the `A` of C++, or without a Blueprint's `_C`.
function Classes.is_class(pattern, class)
    local function is_spelled(name)
        return pattern:lower() == name:lower() or pattern:gsub("^A", ""):lower() == name:lower()
    end
    return pattern == "*" or class ~= nil and (is_spelled(class) or is_spelled((class:gsub("_C$", ""))))
end

-- An archetype is named for its class. An actor placed in a level has a number after that name.
function Classes.name_from(object_name)
    local placed = object_name:match("^(.-)_UAID_") or object_name
    local class, number = placed:match("^(.*)_(%d+)$")
    return object_name:match("^Default__(.*)") or class and tonumber(number .. ".0") < 2 ^ 32 and class or placed
end

-- Parents come first.
function Classes.find(is_wanted)
    for _, class in ipairs(Schema.classes) do
        if is_wanted(class) then
            return class
        end
    end
end

Classes.by_name = {}
for _, class in ipairs(Schema.classes) do
    Classes.by_name[class.name] = class
end
Classes.actor = Classes.by_name.Actor

-- Whether it is the other class, or derives from it.
function Classes.is_a(class, other)
    return class ~= nil and (class == other or Classes.is_a(class.parent, other))
end

-- `members` is "properties" or "fields".
function Classes.member(class, members, number)
    return class and (class[members][number] or Classes.member(class.parent, members, number))
end

-- The type in the last of some rules that is for this object and handle.
function Classes.type_in(rules, object, handle)
    for index = #rules, 1, -1 do
        local rule = rules[index]
        local is_named = Classes.is_class(rule.class, object.class_name) or Classes.is_class(rule.class, object.name)
        if rule.handle == handle and is_named and (object.is_actor or rule.class ~= "*") then
            return rule.type
        end
    end
end

return Classes
