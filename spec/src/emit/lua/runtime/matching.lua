-- Which class an object is read with. This follows `decode`, and the tests hold the two together.
--
-- A match is `{ class, is_described, differs, has_checksum, field_count }`. `is_described` says that a
-- user's file names the class, and `differs` that the exported checksum is not that of the description.
-- A guess has `candidates` and `trials` too, and its class is at most an ancestor.
local Classes = require("classes")
local Schema = require("schema")

local Matching = {}

-- A candidate needs this many points: one for each handle that it has read.
local ENOUGH = 3
-- The points for a candidate whose name is part of the class's, and for that one's ancestors.
local NAMED, ANCESTOR_OF_NAMED = ENOUGH + 1, ENOUGH

-- The candidate with the most points, unless one that is no heir of it has as many.
function Matching.elect(candidates)
    local best, tied = ENOUGH, {}
    for _, candidate in ipairs(candidates) do
        if candidate.points > best then
            best, tied = candidate.points, {}
        end
        tied[#tied + 1] = candidate.points == best and candidate.class or nil
    end
    local root = tied[1]
    for _, class in ipairs(tied) do
        if not Classes.is_a(class, root) then
            return nil
        end
    end
    return root
end

-- People name a class for its parent, and nearly every component for being one.
local function is_hinted(class, name)
    return name and name:find(class.name:match("^Actor(.+)") or class.name, 1, true)
end

local function head_start(class, engines, name)
    local points = 0
    for _, heir in ipairs(engines) do
        if is_hinted(heir, name) and Classes.is_a(heir, class) then
            if heir ~= class then
                return ANCESTOR_OF_NAMED
            end
            points = NAMED
        end
    end
    return points
end

local function guess(name, is_actor)
    local engines, candidates = {}, {}
    for _, class in ipairs(Schema.classes) do
        local is_candidate = class.is_standard and class.is_actor == is_actor and class ~= Classes.actor
        engines[#engines + 1] = is_candidate and class or nil
    end
    for index, class in ipairs(engines) do
        candidates[index] = { class = class, points = head_start(class, engines, name), count = 0, handles = {} }
    end
    return { class = Matching.elect(candidates), candidates = candidates, trials = 0 }
end

local function settled(class, checksum, is_named)
    local has_both = checksum and class.checksum
    local differs = has_both and class.checksum ~= checksum or class.unlike and class.unlike[checksum]
    local has_checksum = has_both and not differs
    return { class = class, is_described = is_named or differs, differs = differs, has_checksum = has_checksum }
end

local function first_match(name, checksum, is_actor)
    local named = Classes.by_name[name] or Classes.find(function(class)
        return class.is_users and Classes.is_class(class.name, name)
    end)
    -- For one of the engine's classes, a name alone is only a hint.
    if named and named.is_users and named.is_actor == is_actor then
        return settled(named, checksum, true)
    end
    -- A class that adds no property has its parent's checksum, and the parent is the safer.
    local alike = checksum and Classes.find(function(class)
        return class.checksum == checksum and class.is_actor == is_actor
    end)
    return alike and settled(alike, checksum, false) or guess(name, is_actor)
end

-- Gives an object its `match`. What is learnt of one with no name is kept under `own_key`.
function Matching.recall(walk, object, checksum, own_key)
    local name = object.class_name or object.name
    local class_key = name and string.format("%s %s %s", tostring(object.is_actor), tostring(checksum), name)
    object.key = "match " .. (class_key or own_key)
    object.match = walk:recall(object.key) or first_match(name, checksum, object.is_actor)
    walk.lessons[object.key] = object.match
    return object
end

-- Earlier frames keep the match as it was, so a change makes a new one.
function Matching.learn(walk, object, key, value)
    if object.match[key] ~= value then
        local match = {}
        for old_key, old_value in pairs(object.match) do
            match[old_key] = old_value
        end
        match[key] = value
        object.match, walk.lessons[object.key] = match, match
    end
end

-- The object's class, unless that is a guess.
function Matching.sure_class(object)
    return not object.match.candidates and object.match.class or nil
end

return Matching
