-- Which of the schema's classes an object is read with. Unlike `decode`, this tries none on the bits.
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
local function find(is_wanted)
    for _, class in ipairs(Schema.classes) do
        if is_wanted(class) then
            return class
        end
    end
end

local by_name = {}
for _, class in ipairs(Schema.classes) do
    by_name[class.name] = class
end
Classes.actor = by_name.Actor

local function match(name, checksum, is_actor)
    local named = by_name[name] or find(function(class)
        return not class.is_standard and Classes.is_class(class.name, name)
    end)
    -- The engine's classes change between releases, so for them a name is not enough.
    if named and not named.is_standard and named.is_actor == is_actor then
        local differs = checksum and named.checksum and named.checksum ~= checksum
        return { class = named, is_described = true, differs = differs }
    end
    -- A class that adds no property has its parent's checksum, and the parent is the safer.
    local alike = checksum and find(function(class)
        return class.checksum == checksum and class.is_actor == is_actor
    end)
    return { class = alike }
end

local matches = {}

-- Gives `{ class, is_described, differs }`. `is_described` says that a user's file names the class,
-- and `differs` that the exported checksum is not that of the description.
function Classes.match(name, checksum, is_actor)
    local key = string.format("%s %s %s", tostring(is_actor), tostring(checksum), tostring(name))
    matches[key] = matches[key] or match(name, checksum, is_actor)
    return matches[key]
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
