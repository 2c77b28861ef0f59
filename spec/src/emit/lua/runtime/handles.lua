-- Which handles may follow which (`actor.properties`), and trying a type against that.
local Limits = require("limits")
local Reader = require("reader")
local Schema = require("schema")

local Handles = { END = 0 }

-- A field takes at least an index and a length, so fewer bits than this are a misreading.
local LEAST_FIELD_BITS = 9
local EARLY_MOVEMENT, LATE_MOVEMENT = 6, 12

function Handles.can_be_fields(bits)
    return bits == 0 or bits >= LEAST_FIELD_BITS
end

-- The handle that comes next, if it ends the list or is above `handle` and up to `last`.
function Handles.following(reader, handle, last)
    local after = reader:copy()
    local next_handle = Reader.try(Schema.framing.packed_int.read, after)
    if not next_handle or after.noncanonical then
        return nil
    elseif next_handle == Handles.END then
        return Handles.can_be_fields(after:left()) and next_handle or nil
    end
    return handle < next_handle and next_handle <= (last or Limits.handle) and next_handle or nil
end

-- Tries a type. Gives its node and the reader after it, or nil and why it does not fit.
function Handles.attempt(cursor, wire_type, handle, last)
    local trial = cursor:trial()
    local _, fault = Reader.try(trial.read, trial, wire_type)
    if not fault and not Handles.following(trial.reader, handle, last) then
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
