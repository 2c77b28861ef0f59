-- Bits that may be an account id, which no type marks as private while they are guessed or unread.
local Reader = require("reader")
local Schema = require("schema")

local Accounts = {}

-- A service's ids have at least eight bytes, after two of header.
local LEAST_ID_BITS, HANDLE_BITS = 80, 8
-- The next handle is seldom further than this above the last.
local LIKELY_HANDLES = 32

-- Where the id ends that starts at this bit, if there can be one.
local function id_end(reader, start)
    local id = Reader.new(reader.bytes, start, reader.stop)
    local is_clean = id:left() >= LEAST_ID_BITS and Reader.try(Schema.framing.net_id.read, id) and not id.noncanonical
    return is_clean and id.at - start >= LEAST_ID_BITS and id.at
end

local function handle_at(reader, start)
    local byte = start + HANDLE_BITS <= reader.stop and Reader.new(reader.bytes, start, reader.stop):unsigned(8)
    return byte and byte % 2 == 0 and byte / 2
end

local function is_id_at(reader, start, handle)
    local to = id_end(reader, start)
    local following = to and handle_at(reader, to)
    return following and (following == 0 or following > handle)
end

-- Whether an id has its handle at a bit from the reader's up to `last`, other than `skipped`.
local function has_later_id(reader, handle, last, skipped)
    for start = reader.at, math.min(last, reader.stop - LEAST_ID_BITS - 1) do
        local own = start ~= skipped and handle_at(reader, start)
        if own and own >= 1 and own <= handle + LIKELY_HANDLES and is_id_at(reader, start + HANDLE_BITS, own) then
            return true
        end
    end
    return false
end

-- Whether an id may start among the first bits that follow a handle.
function Accounts.may_start_within(reader, handle, bits)
    return is_id_at(reader, reader.at, handle) or has_later_id(reader, handle, reader.at + bits - 1)
end

-- Whether a guessed value that stops at `to` may show a part of an id. After a wrong width the id can
-- start at any bit, so each is tried, up to where the next value would start.
function Accounts.may_show(reader, wire_type, handle, to)
    if is_id_at(reader, reader.at, handle) then
        return not wire_type.holds_private
    end
    return has_later_id(reader, handle, to + HANDLE_BITS - 1, to)
end

-- Whether a call's only parameter may be an id that the type would show.
function Accounts.may_show_in_call(payload, wire_type)
    return not wire_type.holds_private and id_end(payload, payload.at + 1) == payload.stop
end

return Accounts
