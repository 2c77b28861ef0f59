-- Stepping through a list of properties (`class.properties`), and trying a type against what follows it.
local Limits = require("limits")
local Reader = require("reader")
local Schema = require("schema")

local Handles = {}

-- A field takes at least an index and a length, so fewer bits than this are a misreading.
local LEAST_FIELD_BITS = 9
local EARLY_MOVEMENT, LATE_MOVEMENT = 6, 12

-- Reads a `NextProperty`, and leaves the reader at the value. Gives the handle, or nil at the list's end.
function Handles.next(reader)
    local step = Schema.framing.next_property.read(reader)
    reader.at = step.rest and step.At.rest or reader.at
    return step.rest and step.handle
end

function Handles.can_be_fields(bits)
    return bits == 0 or bits >= LEAST_FIELD_BITS
end

-- The handle that comes next, and the bits after it. Nothing, unless it is canonical.
local function peek(reader)
    local after = reader:copy()
    local handle, fault = Reader.try(Handles.next, after)
    if not fault and not after.noncanonical then
        return handle, after:left()
    end
end

-- Whether what comes next ends the list, or is a handle above `handle` and up to `last`.
local function can_follow(reader, handle, last)
    local following, left = peek(reader)
    if following then
        return handle < following and following <= (last or Limits.handle)
    end
    return left ~= nil and Handles.can_be_fields(left)
end

-- Whether only the list's end is left in the block.
function Handles.ends_block(reader)
    local following, left = peek(reader)
    return not following and left == 0
end

local function all_rise(view, value)
    if type(value) ~= "table" then
        return true
    elseif view.kind == "choice" then
        return all_rise(view.parts[value.Index].view, value.Chosen)
    end
    for _, part in ipairs(view.kind == "record" and view.parts or {}) do
        if not all_rise(part.view, value[part.key or part.name]) then
            return false
        end
    end
    for index, item in ipairs(view.kind == "list" and value or {}) do
        local falls = view.has_handles and index > 1 and item.handle <= value[index - 1].handle
        if falls or not all_rise(view.inner, item) then
            return false
        end
    end
    return true
end

-- A fault, unless the handles rise in each list within a node's value.
function Handles.disorder(node)
    if node.type.holds_handle_lists and not all_rise(node.type.view, node.value) then
        return { detail = "handles must rise within an array", at = node.from }
    end
end

-- Tries a type. Gives its node and the reader after it, or nil and why it does not fit.
function Handles.attempt(cursor, wire_type, handle, last)
    local trial = cursor:trial()
    local _, fault = Reader.try(trial.read, trial, wire_type)
    fault = fault or Handles.disorder(trial.node[1])
    if not fault and not can_follow(trial.reader, handle, last) then
        fault = { detail = "no handle follows it", at = trial.reader.at }
    end
    if fault then
        return nil, fault
    end
    return trial.node[1], trial.reader
end

function Handles.refuse(cause, wire_type, fault)
    fault.cause, fault.detail = cause, wire_type.name .. ": " .. fault.detail
    error(fault)
end

-- The handle in a table with movement at `described`, of what the wire has under `handle` with
-- movement at `sent`. Movement changed places with the attachment in a release that is not known.
function Handles.in_table(handle, sent, described)
    if not described or sent == described or handle < EARLY_MOVEMENT or handle > LATE_MOVEMENT then
        return handle
    elseif handle == sent then
        return described
    end
    return sent == EARLY_MOVEMENT and handle - 1 or handle + 1
end

return Handles
