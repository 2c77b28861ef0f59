-- Bits that may be an account id, which no type marks as private while they are guessed or unread.
local Classes = require("classes")
local Cursor = require("cursor")
local Handles = require("handles")
local Limits = require("limits")
local Reader = require("reader")
local Schema = require("schema")

-- No guess is held back while the preference shows what is private.
local Accounts = { shows_private = false }

-- A service's ids have at least eight bytes, after two of header.
local LEAST_ID_BITS, LEAST_HANDLE_BITS = 80, 8
-- The next handle is seldom further than this above the last.
local LIKELY_HANDLES = 32

-- Where the id ends that starts at this bit, if there can be one.
local function id_end(reader, start)
    local id = Reader.new(reader.bytes, start, reader.stop)
    local is_clean = id:left() >= LEAST_ID_BITS and Reader.try(Schema.framing.net_id.read, id) and not id.noncanonical
    return is_clean and id.at - start >= LEAST_ID_BITS and id.at
end

-- A handle as a writer puts it, and where it ends. None takes more than two bytes.
local function handle_at(reader, start)
    local bytes = Reader.new(reader.bytes, start, reader.stop)
    local low = bytes:left() >= 8 and bytes:unsigned(8)
    if not low or low % 2 == 0 then
        return low and low / 2, bytes.at
    end
    local high = bytes:left() >= 8 and bytes:unsigned(8)
    local handle = high and high > 0 and high % 2 == 0 and (low - 1) / 2 + high * 64
    return handle and handle <= Limits.handle and handle, bytes.at
end

local function is_id_at(reader, start, handle)
    local to = id_end(reader, start)
    local following = to and handle_at(reader, to)
    return following and (following == 0 or following > handle)
end

-- Whether an id has a handle of at most `highest`, at a bit from the reader's up to `last` other than `skipped`.
local function has_later_id(reader, highest, last, skipped)
    for start = reader.at, math.min(last, reader.stop - LEAST_ID_BITS - 1) do
        local own, value_start = handle_at(reader, start)
        if start ~= skipped and own and own >= 1 and own <= highest and is_id_at(reader, value_start, own) then
            return true
        end
    end
    return false
end

-- Whether the class reads on to the block's exact end, after a value that stops at `to`.
local function reads_to_end(reader, class, handle, to)
    reader = Reader.new(reader.bytes, to, reader.stop)
    while not Handles.ends_block(reader) do
        local following = Reader.try(Handles.next, reader)
        local property = following and following > handle and Classes.member(class, "properties", following)
        if not property or not property.type or property.type.has_unknown_tags then
            return false
        end
        local node, after = Handles.attempt(Cursor.new(reader), property.type, following)
        if not node or node.noncanonical then
            return false
        end
        reader, handle = after, following
    end
    return true
end

-- Whether an id may start among the first bits that follow a handle.
function Accounts.may_start_within(reader, handle, bits)
    return is_id_at(reader, reader.at, handle) or has_later_id(reader, Limits.handle, reader.at + bits - 1)
end

-- Whether a guessed class's value that stops at `to` may show a part of an id. After a wrong width the id can
-- start at any bit, so each is tried, up to where the next value would start.
function Accounts.may_show(reader, class, handle, to)
    if Accounts.shows_private then
        return false
    elseif is_id_at(reader, reader.at, handle) then
        return not Classes.member(class, "properties", handle).type.holds_private
    end
    -- Plain values often look like an id at some bit, but a wrong guess seldom reads a whole block.
    return has_later_id(reader, handle + LIKELY_HANDLES, to + LEAST_HANDLE_BITS - 1, to)
        and not reads_to_end(reader, class, handle, to)
end

-- Whether a call's only parameter may be an id that the type would show.
function Accounts.may_show_in_call(payload, wire_type)
    local would_show = not Accounts.shows_private and not wire_type.holds_private
    return would_show and id_end(payload, payload.at + 1) == payload.stop
end

return Accounts
