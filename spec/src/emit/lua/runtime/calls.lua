-- The fields that follow a block's properties: calls, and the changes to arrays that send their own.
local Accounts = require("accounts")
local Classes = require("classes")
local Cursor = require("cursor")
local Handles = require("handles")
local Limits = require("limits")
local Matching = require("matching")
local Reader = require("reader")
local Schema = require("schema")
local Tags = require("tags")

local Calls = {}

-- The fields of a class that has `count` of them, if they add up.
local function split(reader, count)
    local fields = {}
    while reader:left() > 0 do
        local from = reader.at
        local field = Reader.try(Schema.read_field, reader, count)
        if not field or field.index >= count or reader.at == from then
            return nil
        end
        fields[#fields + 1] = { index = field.index, payload = field.payload.Bits, from = from, to = reader.at }
    end
    return fields
end

-- The width of an index depends on the count, so with none given the search starts at the last that fitted.
local function split_by_trial(walk, reader, object)
    local class = object.match.class or object.base
    local least = class and class.least_fields or 1
    local first = math.max(least, object.match.field_count or 0)
    local choices = math.max(first, Limits.guessed_fields) - least + 1
    for step = 0, choices - 1 do
        local count = least + (first - least + step) % choices
        local fields = split(reader:copy(), count)
        if fields then
            Matching.learn(walk, object, "field_count", count)
            return fields
        end
    end
end

-- Gives the node of a payload, or nil and why it is not what the class has at its index.
local function attempt(walk, member, payload)
    local trial = Cursor.new(payload:copy())
    if member.from_server ~= walk.known.from_server then
        return nil, { detail = "it is sent by the other side", at = payload.at }
    end
    local _, fault = Reader.try(trial.read, trial, member.type, member.name)
    fault = fault or Handles.disorder(trial.node[1])
    if not fault and trial:left() > 0 then
        fault = { detail = "bits are left over", at = trial.reader.at }
    end
    return not fault and trial.node[1] or nil, fault
end

local function show(walk, cursor, object, field, is_guess)
    local class = object.match.class
    local member = Classes.member(class, "fields", field.index)
    local header = cursor:note({ field = "field_index", value = field.index, from = field.from, to = field.to })
    local inner = Cursor.new(field.payload:copy(), header)
    local node, fault
    if member and member.type then
        node, fault = Tags.attempt(walk, member.type, function()
            return attempt(walk, member, field.payload)
        end)
    elseif not member and class and class.field_count then
        fault = { detail = "the class has no call or array there", at = field.from }
    end
    local may_leak = node and member.kind == "call" and Accounts.may_show_in_call(field.payload, member.type)
    if node and (object.match.is_described or not may_leak) then
        header.suffix = member.name
        inner:note({ field = member.kind, value = member.name, is_generated = true })
        inner:note(node)
        walk.events[#walk.events + 1] = member.kind == "call" and member.name or nil
    else
        inner:skip(inner:left(), "A payload of unknown type")
    end
    -- The engine's RPCs change between releases, so only a user's description can be at fault.
    if fault and object.match.is_described then
        fault.cause, fault.detail = "property", (member and member.name or class.name) .. ": " .. fault.detail
        walk:fail(inner, fault)
    elseif is_guess or node and member.type.has_unknown_tags then
        inner:note({ expert = "guessed" })
    end
end

function Calls.read(walk, cursor, object)
    local count = object.match.is_described and object.match.class.field_count
    local fields
    if count then
        fields = split(cursor.reader:copy(), count)
    else
        fields = split_by_trial(walk, cursor.reader, object)
    end
    if count and not fields then
        cursor:fail("property", "the fields do not add up with the class's number of properties and RPCs")
    elseif not fields then
        cursor:skip(cursor:left(), "Fields that do not add up")
    end
    for _, field in ipairs(fields or {}) do
        show(walk, cursor, object, field, not count or object.match.differs)
    end
end

return Calls
