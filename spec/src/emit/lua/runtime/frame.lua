-- Puts a packet and its history together: the whole tree, and the Info column.
local Int = require("int")
local Packet = require("packet")
local Text = require("text")
local Walk = require("walk")

local Frame = {}
Frame.__index = Frame

local CONTROL_CHANNEL = 0

local function add(parent, node)
    parent[#parent + 1] = node
    return node
end

local function generated(parent, field, value)
    if value then
        add(parent, { field = field, value = value, is_generated = true })
    end
end

-- Adds to the Info column, where a repeat is only counted.
function Frame:say(text)
    if not self.counts[text] then
        self.said[#self.said + 1] = text
    end
    self.counts[text] = (self.counts[text] or 0) + 1
end

function Frame:remark(parent, expert, summary, text)
    add(parent, { expert = expert, text = text })
    self:say("[" .. summary .. "]")
end

function Frame:malformed(parent, fault, cause)
    add(parent, { expert = "malformed", fault = fault, cause = cause })
    self:say("[Malformed]")
end

local function name_channel(node, title, head, actor)
    local class = actor and actor.class
    local owner = head.channel == CONTROL_CHANNEL and "control" or class
    node.text = string.format("%s: channel %d%s", title, head.channel, owner and " (" .. owner .. ")" or "")
    generated(node, "channel", head.channel)
    generated(node, "class", class)
    generated(node, "actor", actor and actor.id and Int.parse(actor.id))
end

function Frame:delivery(node, delivery, payload)
    local head = delivery.head
    if delivery.known then
        local walk = self.walks[delivery] or Walk.over(head, payload, delivery.known)
        node.path_of = walk.node.path_of
        for _, child in ipairs(walk.node) do
            add(node, child)
        end
        for _, event in ipairs(walk.events) do
            self:say(event)
        end
        if #walk.faults > 0 then
            self:say("[Malformed]")
        elseif #walk.events == 0 and not head.close_reason then
            local owner = delivery.actor.class or "Channel " .. Int.decimal(head.channel)
            self:say(owner .. (walk.unknown_handle and " handle " .. Int.decimal(walk.unknown_handle) or ""))
        end
    elseif head.channel ~= CONTROL_CHANNEL then
        if payload then
            local text = "Payload, not decoded: " .. Text.counted(payload:left(), "bit")
            add(node, { field = "skipped", value = payload:left(), text = text, from = payload.at, to = payload.stop })
        end
        self:say(delivery.actor.class or "Channel " .. Int.decimal(head.channel))
    end
    if head.close_reason then
        self:say("Close " .. (delivery.actor.class or "channel " .. Int.decimal(head.channel)))
    end
    -- A reliable bunch is sent until it arrives.
    for _, part in ipairs(head.sequence and {} or delivery.parts) do
        if part.history.is_unacknowledged then
            add(node, { expert = "undelivered" })
            break
        end
    end
end

function Frame:piece(piece, fate)
    local node, head = piece.node, piece.head
    name_channel(node, head.partial and "Fragment" or "Bunch", head, fate.actor)
    if piece.control then
        self:say(piece.is_hello and "Hello" or "Control message " .. Int.decimal(piece.control))
    end
    if piece.fault then
        self:malformed(node, piece.fault, "exports")
    elseif fate.is_resent then
        self:remark(node, "resent", "Resent")
    elseif fate.delivery then
        self:delivery(node, fate.delivery, piece.payload)
    elseif fate.is_early and not head.partial then
        self:remark(node, "early", "Waits for a reliable bunch")
    elseif head.partial and fate.delivered_in ~= self.history.number then
        self:say("Fragment")
        if self.is_revisited and not fate.delivered_in then
            add(node, { expert = "incomplete" })
        end
    end
    generated(node, "reassembled_in", fate.delivered_in ~= self.history.number and fate.delivered_in)
end

-- Adds the bunches that were joined, or had been held, until this piece came.
function Frame:joined(root, piece_index)
    for _, delivery in ipairs(self.history.deliveries) do
        if delivery.after == piece_index then
            local head, payload = delivery.head, delivery.payload
            local node = add(root, { field = "reassembled", source = payload and payload.bytes })
            node.from, node.to = payload and payload.at, payload and payload.stop
            name_channel(node, head.partial and "Reassembled bunch" or "Held bunch", head, delivery.actor)
            for _, part in ipairs(delivery.parts) do
                generated(node, "fragment", part.history.number)
            end
            self:delivery(node, delivery, payload)
        end
    end
end

function Frame:data(packet)
    local history, root = self.history, packet.node
    -- The bunches are the last of the packet's nodes, and joined ones go among them.
    for _ = 1, #packet.pieces do
        root[#root] = nil
    end
    if history.duplicate_of then
        self:remark(root, "duplicate", "Duplicate")
        generated(root, "duplicate_of", history.duplicate_of)
    elseif history.gap then
        local missing = Text.counted(history.gap, "packet") .. " missing"
        self:remark(root, "gap", missing, missing .. " before this one")
    elseif history.is_late then
        self:remark(root, "late", "Out of order")
    end
    if history.is_unacknowledged then
        self:remark(root, "unacknowledged", "Never arrived")
    end
    self:joined(root, 0)
    for index, piece in ipairs(packet.pieces) do
        add(root, piece.node)
        self:piece(piece, history.fates[index] or { delivered_in = history.duplicate_of })
        self:joined(root, index)
    end
end

-- Gives the root of the tree, and the Info column. `packet` and `walks` are nil on a later visit.
function Frame.describe(bytes, history, packet, walks)
    local self = setmetatable({ history = history, walks = walks or {}, said = {}, counts = {} }, Frame)
    self.is_revisited = not packet
    packet = packet or Packet.parse(bytes, history.has_ids, history.from_server)
    local root, info = packet.node, history.from_server and "Server" or "Client"
    table.insert(root, 1, { field = "from_server", value = history.from_server and 1 or 0, is_generated = true })
    if packet.fault then
        self:malformed(root, packet.fault, "packet")
    elseif packet.is_handshake then
        self:say("Handshake")
    else
        info = string.format("%s Seq=%d Ack=%d", info, packet.header.sequence, packet.header.acked)
        self:data(packet)
    end
    for index, text in ipairs(self.said) do
        info = info .. (index == 1 and ": " or ", ") .. text
        info = self.counts[text] > 1 and string.format("%s x%d", info, self.counts[text]) or info
    end
    return root, Text.printable(info)
end

return Frame
