-- One direction's bunches, put in order and joined (`bunch.reliable`, `bunch.join`, `bunch.lost`).
--
-- A bunch is `{ head, payload, fate }`. Its fate is kept with its frame, and is told what becomes of
-- it. A joined bunch also has the fates of its `parts`.
local Limits = require("limits")
local Packet = require("packet")
local Reader = require("reader")

local Assembly = {}
Assembly.__index = Assembly

function Assembly.new()
    return setmetatable({ lanes = {}, waiting = {}, packets = 0 }, Assembly)
end

local function ahead(from, bunch)
    return Packet.distance(from, bunch.head.sequence, Packet.BUNCH_SEQUENCES)
end

local function deliver_joined(fragments, out)
    local payloads, parts, head, bits = {}, {}, {}, 0
    for index, fragment in ipairs(fragments) do
        parts[index], payloads[#payloads + 1] = fragment.fate, fragment.payload
        bits = bits + fragment.payload:left()
        if fragment.head.side_data then
            payloads, bits = {}, 0
        elseif bits > Limits.bunch_bits then
            return
        end
    end
    for key, value in pairs(fragments[#fragments].head) do
        head[key] = value
    end
    head.open, head.is_actor = fragments[1].head.open, fragments[1].head.is_actor
    out[#out + 1] = { head = head, payload = Reader.joined(payloads), parts = parts }
end

local function join_reliable(lane, bunch, out)
    local head, run = bunch.head, lane.run
    if not head.partial then
        out[#out + 1] = bunch
        return
    end
    run = head.first and {} or run and ahead(run[#run].head.sequence, bunch) == 1 and run or nil
    if run then
        run[#run + 1] = bunch
        if head.last then
            deliver_joined(run, out)
        end
    end
    lane.run = not head.last and run or nil
end

-- Takes a reliable bunch as being in order, and then those that were waiting for it.
local function deliver_from(lane, bunch, out)
    while bunch do
        lane.last_reliable = bunch.head.sequence
        join_reliable(lane, bunch, out)
        bunch = nil
        for index, early in ipairs(lane.early) do
            if ahead(lane.last_reliable, early) == 1 then
                bunch = table.remove(lane.early, index)
                break
            end
        end
    end
end

local function skip_gap(lane, out)
    local from, first = lane.last_reliable or lane.early[1].head.sequence, 1
    for index, early in ipairs(lane.early) do
        first = ahead(from, early) < ahead(from, lane.early[first]) and index or first
    end
    deliver_from(lane, table.remove(lane.early, first), out)
end

function Assembly:accept_reliable(lane, bunch, out)
    local head = bunch.head
    local starts = head.open and (head.first or not head.partial) or not self.saw_start or head.channel == 0
    local step = lane.last_reliable and ahead(lane.last_reliable, bunch) or starts and 1 or 2
    if step == 1 then
        return deliver_from(lane, bunch, out)
    end
    local is_resent = step <= 0
    for _, early in ipairs(lane.early) do
        is_resent = is_resent or early.head.sequence == head.sequence
    end
    if is_resent then
        bunch.fate.is_resent = true
        return
    end
    if #lane.early == 0 then
        lane.early_since = self.packets
        self.waiting[#self.waiting + 1] = not lane.is_listed and lane or nil
        lane.is_listed = true
    end
    lane.early[#lane.early + 1], bunch.fate.is_early = bunch, true
    if #lane.early > Limits.reliable_wait then
        skip_gap(lane, out)
    end
end

-- The unreliable fragment before or after another: in its packet, or at the near end of the next.
local function neighbour(pool, fragment, step)
    local beside = pool[fragment.packet][fragment.place + step]
    local next_packet = pool[(fragment.packet + step) % Packet.SEQUENCES] or {}
    return beside or next_packet[step == 1 and 1 or #next_packet]
end

-- The fragment with the flag `edge` that an unbroken run leads to.
local function run_end(pool, fragment, step, edge, other_edge)
    while fragment and not fragment.head[edge] do
        fragment = neighbour(pool, fragment, step)
        fragment = fragment and not fragment.head[other_edge] and fragment
    end
    return fragment
end

-- A dissector cannot wait for a packet that was overtaken, so these are joined in any order.
local function join_unreliable(lane, bunch, packet, count, out)
    local pool = lane.pool
    for sequence, fragments in pairs(pool) do
        if count - fragments.count >= Limits.reach then
            pool[sequence] = nil
        end
    end
    pool[packet] = pool[packet] or { count = count }
    bunch.packet, bunch.place = packet, #pool[packet] + 1
    pool[packet][bunch.place] = bunch
    local last = run_end(pool, bunch, 1, "last", "first")
    local run = { last and run_end(pool, bunch, -1, "first", "last") or nil }
    if run[1] then
        while run[#run] ~= last do
            run[#run + 1] = neighbour(pool, run[#run], 1)
        end
        deliver_joined(run, out)
        for index = 2, #run - 1 do
            local inner = run[index].packet
            pool[inner] = (inner == run[1].packet or inner == last.packet) and pool[inner] or nil
        end
    end
end

-- The capture can miss a packet that arrived, and then no resend will come.
function Assembly:begin_packet(out)
    local waiting = {}
    self.packets = self.packets + 1
    for _, lane in ipairs(self.waiting) do
        while #lane.early > 0 and self.packets - lane.early_since > Limits.reliable_wait do
            skip_gap(lane, out)
        end
        lane.is_listed = #lane.early > 0
        waiting[#waiting + 1] = lane.is_listed and lane or nil
    end
    self.waiting = waiting
end

-- `packet` is the sequence of the packet that holds the bunch, and `count` the same without wrapping.
function Assembly:accept(bunch, packet, count, out)
    local head = bunch.head
    local lane = self.lanes[head.channel] or { early = {}, pool = {} }
    self.lanes[head.channel] = lane
    if head.sequence then
        self:accept_reliable(lane, bunch, out)
    elseif not head.partial then
        out[#out + 1] = bunch
    elseif not lane.run then
        join_unreliable(lane, bunch, packet, count, out)
    end
end

return Assembly
