-- One datagram, down to its bunches. Nothing here has any state.
local Cursor = require("cursor")
local Int = require("int")
local Reader = require("reader")
local Released = require("released")
local Schema = require("schema")
local Text = require("text")

local Packet = {}

local settings, types = Schema.settings, Schema.framing

local ACTOR_NAME = 102
local HELLO, NETSPEED = 0, 4
-- Restart flag, secret's index, timestamp and cookie.
local OLD_HANDSHAKE_BITS = 1 + 1 + 64 + 160
local LAST_HANDSHAKE_KIND, LAST_LIKELY_HANDSHAKE_VERSION = 6, 15

-- The flag alone is one bit, which half of all other traffic has too. So the shape must fit.
local function handshake(cursor, has_ids)
    local fits
    if has_ids then
        local start = cursor:read(types.handshake_start)
        fits = start.kind <= LAST_HANDSHAKE_KIND and start.least_version <= start.version
            and start.version <= LAST_LIKELY_HANDSHAKE_VERSION
    else
        -- A request to restart is the flag alone, and its answer adds the first cookie.
        local left = cursor:left()
        fits = left == 1 or left == OLD_HANDSHAKE_BITS or left == OLD_HANDSHAKE_BITS + 160
    end
    if not fits then
        cursor:fail("packet", "it is marked as a handshake, but has not the shape of one")
    end
    cursor:skip(cursor:left(), "Cookie and the rest, not shown")
end

-- Shows the two control messages that are sure to hold nothing private. Gives the first's kind.
local function control(cursor)
    local first
    while cursor:left() >= 8 do
        local kind = cursor:unsigned("control", 8)
        local hello = kind == HELLO and Reader.try(types.hello.read, cursor.reader:copy())
        first = first or kind
        if kind == NETSPEED and cursor:left() >= 32 then
            cursor:unsigned("netspeed", 32)
        elseif hello and #hello.encryption_token.Chosen <= 1 then
            cursor:read(types.hello)
        else
            break
        end
    end
    cursor:skip(cursor:left(), "Arguments, not shown")
    return first
end

-- `actor.exports`. Gives the references, or those before a fault, and that fault.
local function exports(cursor)
    local references, fault = Reader.try(cursor.read, cursor, types.exports)
    references = references or fault.unfinished or {}
    Released.exports(cursor, references)
    return references, fault
end

local function names_an_actor_channel(name)
    if name.Index == 1 then
        return name.Chosen == ACTOR_NAME
    end
    return Text.name(name.Chosen.text) == "Actor"
end

-- A bunch as it lies in a packet.
local function piece_at(cursor)
    local header = cursor:read(types.bunch_header)
    local piece = {
        node = cursor.node,
        payload = cursor.reader:take(header.length),
        head = {
            channel = header.channel,
            sequence = header.sequence,
            close_reason = header.close_reason,
            is_actor = header.name and names_an_actor_channel(header.name),
        },
    }
    local head = piece.head
    for _, flag in ipairs({ "open", "has_mapped", "partial", "first", "side_data", "last" }) do
        head[flag] = header[flag] == 1 or nil
    end
    if head.channel == 0 and not head.partial then
        piece.control = control(Cursor.new(piece.payload:copy(), piece.node))
        piece.is_hello = head.open and piece.control == HELLO
    end
    if header.has_exports == 1 then
        -- Whatever the control channel claims to hold stays out of the tree.
        local shown_in = head.channel ~= 0 and piece.node or nil
        piece.exports, piece.fault = exports(Cursor.new(piece.payload, shown_in))
        if head.partial then
            piece.payload.at = piece.payload.stop
        end
    end
    return piece
end

local function read(packet, bytes, has_ids, from_server)
    local last = bytes:byte(-1) or 0
    local stop = 8 * #bytes - 9 + Int.bit_length(last)
    local cursor = Cursor.new(Reader.new(bytes, 0, math.max(stop, 0)), packet.node)
    if last == 0 then
        cursor:fail("stop_bits")
    end
    cursor:skip(settings.wrapper_bits, "Wrapper")
    if cursor:read(has_ids and types.prefix_with_ids or types.prefix).handshake == 1 then
        packet.is_handshake = true
        return handshake(cursor, has_ids)
    end
    if cursor:left() == 0 or Reader.new(bytes, stop - 1, stop):unsigned(1) == 0 then
        cursor:fail("stop_bits")
    end
    cursor.reader.stop = stop - 1
    cursor:skip(settings.handler_bits, "Other handlers")
    packet.header = cursor:read(from_server and types.server_header or types.client_header)
    while cursor:left() > 0 do
        packet.pieces[#packet.pieces + 1] = cursor:under(cursor:note({ field = "bunch" }), piece_at)
    end
end

-- Gives `{ node, is_handshake, header, pieces, fault }`. With a fault, only the node is of use.
function Packet.parse(bytes, has_ids, from_server)
    local packet = { node = {}, pieces = {} }
    packet.fault = select(2, Reader.try(read, packet, bytes, has_ids, from_server))
    return packet
end

-- How far `to` is ahead of `from`, in a sequence of `count` numbers that wraps.
function Packet.distance(from, to, count)
    local ahead = (to - from) % count
    return 2 * ahead >= count and ahead - count or ahead
end

Packet.SEQUENCES, Packet.BUNCH_SEQUENCES = 16384, 1024

return Packet
