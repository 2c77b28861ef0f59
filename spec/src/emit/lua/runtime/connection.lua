-- One connection's state. Each frame passes through it once, in order, and leaves a history: all
-- that is needed to show that frame again, whenever it is asked for.
--
-- A history is `{ number, from_server, has_ids, gap, is_late, duplicate_of, is_unacknowledged }`,
-- with the `fates` of its bunches and the `deliveries` that it completes.
local Assembly = require("assembly")
local Limits = require("limits")
local Memory = require("memory")
local Objects = require("objects")
local Packet = require("packet")
local Schema = require("schema")
local Walk = require("walk")

local Connection = {}
Connection.__index = Connection

local settings = Schema.settings

-- A candidate this far behind the leader is dropped.
local MARGIN = 8
local NO_ACTOR = {}

-- Settles, by which of two candidates reads better, what the network version leaves open.
local function vote(ballot, score)
    if ballot.rival ~= nil then
        ballot.lead = (ballot.lead or 0) + score(ballot.leader) - score(ballot.rival)
        if ballot.lead < 0 then
            ballot.leader, ballot.rival, ballot.lead = ballot.rival, ballot.leader, -ballot.lead
        end
        if ballot.lead >= MARGIN then
            ballot.rival = nil
        end
    end
end

function Connection.new(properties)
    local version = settings.net_version
    local self = setmetatable({ properties = properties }, Connection)
    self.has_ids = { leader = settings.session_ids }
    if settings.session_ids == nil then
        self.has_ids.leader = version >= 24
        if version >= 24 and version < 32 then
            self.has_ids.rival = false
        end
    end
    self.movement_handle = { leader = version >= 36 and 12 or 6 }
    if version >= 23 and version < 43 then
        self.movement_handle.rival = version >= 36 and 6 or 12
    end
    self:restart()
    return self
end

function Connection:restart()
    self.server = { seen = {}, count = 0, assembly = Assembly.new() }
    self.client = { seen = {}, count = 0, assembly = Assembly.new() }
    self.channels, self.memory = {}, Memory.new()
end

local function ahead_of(side, sequence)
    return side.newest and Packet.distance(side.newest, sequence, Packet.SEQUENCES)
end

-- `packet.duplicate`
local function arrive(side, sequence, history)
    local ahead = ahead_of(side, sequence)
    if not ahead or math.abs(ahead) >= Limits.reach then
        side.seen, side.newest, side.count = {}, sequence, side.count + Limits.reach
    elseif ahead > 0 then
        for back = 1, ahead - 1 do
            side.seen[(sequence - back) % Packet.SEQUENCES] = nil
        end
        side.newest, side.count, history.gap = sequence, side.count + ahead, ahead > 1 and ahead - 1 or nil
    elseif side.seen[sequence] then
        history.duplicate_of = side.seen[sequence].number
        return
    else
        history.is_late = true
    end
    side.seen[sequence] = history
end

-- `packet.ack`. A history whose first bit is clear has yet to acknowledge anything.
local function acknowledge(seen, header)
    for index, word in ipairs(header.history[1] % 2 == 1 and header.history or {}) do
        for bit = 0, word == 0xFFFFFFFF and -1 or 31 do
            local sent = seen[(header.acked - 32 * (index - 1) - bit) % Packet.SEQUENCES]
            if sent then
                sent.is_unacknowledged = math.floor(word / 2 ^ bit) % 2 == 0 or nil
            end
        end
    end
end

-- Reads an actor's bunch, and keeps in the delivery what that reading rested on.
function Connection:walk(bunch, actor, from_server, delivery)
    local function walk_with(movement_handle)
        local known = {
            actor = actor,
            from_server = from_server,
            memory = self.memory,
            time = self.memory.time,
            properties = self.properties,
            movement_handle = movement_handle,
        }
        return Walk.over(bunch.head, bunch.payload, known), known
    end
    local ballot = self.movement_handle
    local walk, known = walk_with(ballot.leader)
    if walk.is_sensitive then
        vote(ballot, function(handle)
            return (handle == known.movement_handle and walk or walk_with(handle)).score
        end)
    end
    if ballot.leader ~= known.movement_handle then
        walk, known = walk_with(ballot.leader)
    end
    delivery.known = known
    self.memory:keep(walk.lessons)
    return walk
end

function Connection:deliver(bunch, after, history, walks)
    local head, fate = bunch.head, bunch.fate
    local delivery = { head = head, after = after, parts = bunch.parts or { fate } }
    local channel = not head.open and self.channels[head.channel] or { is_actor = true, actor = NO_ACTOR }
    local is_actor = head.channel ~= 0 and (head.is_actor or head.is_actor == nil and channel.is_actor)
    local actor = channel.actor
    -- A client also sends on channels that are no actor's, so its bunch is read only if one is known.
    if is_actor and (history.from_server or actor.id) then
        walks[delivery] = self:walk(bunch, actor, history.from_server, delivery)
        actor = walks[delivery].actor
    end
    if history.from_server or not is_actor then
        self.channels[head.channel] = not head.close_reason and { is_actor = is_actor, actor = actor } or nil
    end
    delivery.actor = actor
    if fate and fate.history == history then
        fate.delivery, fate.actor = delivery, actor
    else
        -- Only an actor's bits are kept: the control channel's can be a login.
        delivery.payload = delivery.known and bunch.payload
        history.deliveries[#history.deliveries + 1] = delivery
        for _, part in ipairs(delivery.parts) do
            part.delivered_in = history.number
        end
    end
end

function Connection:data(packet, history, walks)
    local sequence, sender = packet.header.sequence, history.from_server and "server" or "client"
    if self.after_handshake and math.abs(ahead_of(self[sender], sequence) or 0) > Limits.reconnection then
        -- The client has connected again from the same port.
        self:restart()
    end
    local side, whole = self[sender], {}
    self.after_handshake = false
    arrive(side, sequence, history)
    if history.duplicate_of then
        return
    elseif not history.from_server then
        acknowledge(self.server.seen, packet.header)
    end
    -- Each whole bunch is shown after the piece that completed it.
    local completed_by = {}
    local function credit(index)
        for place = #completed_by + 1, #whole do
            completed_by[place] = index
        end
    end
    side.assembly:begin_packet(whole)
    credit(0)
    for index, piece in ipairs(packet.pieces) do
        local channel = not piece.head.open and self.channels[piece.head.channel]
        local fate = { history = history, actor = channel and channel.actor or nil }
        history.fates[index] = fate
        if piece.is_hello and not history.from_server then
            self.server.assembly.saw_start = true
        end
        for _, reference in ipairs(piece.exports or {}) do
            Objects.export(self.memory, reference)
        end
        if not piece.fault then
            local bunch = { head = piece.head, payload = piece.payload, fate = fate }
            side.assembly:accept(bunch, sequence, side.count, whole)
            credit(index)
        end
    end
    for place, bunch in ipairs(whole) do
        self:deliver(bunch, completed_by[place], history, walks)
    end
end

-- Gives the frame's history. The packet and each delivery's walk come too, to save reading twice.
function Connection:take(bytes, number, from_server)
    vote(self.has_ids, function(has_ids)
        return Packet.parse(bytes, has_ids, from_server).fault and 0 or 1
    end)
    local has_ids, walks = self.has_ids.leader, {}
    local history = { number = number, from_server = from_server, has_ids = has_ids, fates = {}, deliveries = {} }
    local packet = Packet.parse(bytes, has_ids, from_server)
    if not packet.fault and packet.is_handshake then
        self.after_handshake = true
    elseif not packet.fault then
        self:data(packet, history, walks)
    end
    return history, packet, walks
end

return Connection
