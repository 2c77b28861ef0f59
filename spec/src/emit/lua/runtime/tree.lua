-- Adds nodes to Wireshark's tree.
-- luacheck: read globals ByteArray ProtoExpert expert
local Fields = require("fields")
local Text = require("text")
local Values = require("values")

local Tree = { experts = {} }

local add, range = Fields.add, Fields.range

local experts = {}
for _, row in ipairs({
    { "malformed", "MALFORMED", "ERROR", "Malformed" },
    { "noncanonical", "PROTOCOL", "WARN", "Not canonical" },
    { "guessed", "ASSUMPTION", "NOTE", "The bits fit, but no name on the wire says that this is what they are" },
    { "description", "PROTOCOL", "WARN", "The class's checksum is not that of its description" },
    { "gap", "SEQUENCE", "WARN", "Packets are missing before this one" },
    { "late", "SEQUENCE", "NOTE", "A later packet overtook this one" },
    { "duplicate", "SEQUENCE", "NOTE", "This packet has been seen before" },
    { "unacknowledged", "SEQUENCE", "WARN", "The client says that this packet never arrived" },
    { "undelivered", "SEQUENCE", "NOTE", "The client never read this bunch" },
    { "resent", "SEQUENCE", "NOTE", "This reliable bunch has been seen before" },
    { "early", "SEQUENCE", "NOTE", "This reliable bunch waits for an earlier one" },
    { "incomplete", "REASSEMBLE", "WARN", "The rest of this bunch is not in the capture" },
}) do
    local group = expert.group[row[2]] or expert.group.PROTOCOL
    experts[row[1]] = ProtoExpert.new("posewire.expert." .. row[1], row[4], group, expert.severity[row[3]])
    Tree.experts[#Tree.experts + 1] = experts[row[1]]
end

local CAUSES = {
    snap_length = "The capture cut the packet short",
    stop_bits = "The packet does not end with its stop bits",
    packet = "The packet's headers and bunches do not add up",
    exports = "A list of exports is malformed",
    payload = "An actor's bunch does not add up",
    checksums = "Properties have debugging checksums (turn off net.DoPropertyChecksum)",
    message = "A sync message is malformed",
    movement = "Movement does not fit its class's settings (see --movement)",
    property = "A property or a call does not fit the type that was given for it",
}

local function malformed(parent, tvb, node)
    local fault = node.fault
    local cause = node.cause == "exports" and node.cause or fault.cause or node.cause
    local where = fault.detail and string.format(" at bit %d: %s", fault.at, fault.detail)
    if fault.kind then
        where = string.format(": %s at bit %d: %s", fault.kind, fault.at, fault.detail)
    end
    local bytes = range(tvb, math.min(fault.at, 8 * tvb:len()), math.min(fault.at + 1, 8 * tvb:len()))
    local item = add(parent, Fields.framing.cause, bytes, cause)
    item:set_generated()
    item:add_proto_expert_info(experts.malformed, Text.printable(CAUSES[cause] .. (where or "")))
end

local function item_for(parent, source, node)
    if node.type then
        local bound = node.type.bound
        if node.label then
            bound = setmetatable({ title = node.label }, { __index = bound })
        end
        return (Values.add(parent, source, bound, node.value, node.from, node.to))
    end
    local item = add(parent, Fields.framing[node.field], range(source.tvb, node.from, node.to), node.value)
    if node.text then
        item:set_text(Text.printable(node.text))
    elseif node.suffix then
        item:append_text(" (" .. node.suffix .. ")")
    end
    if node.is_generated then
        item:set_generated()
    end
    return item
end

-- A node may have bytes of its own, and may know the paths of the objects within it.
local function source_within(source, node)
    local has_bytes = node.source and node.source ~= ""
    if not has_bytes and not node.path_of then
        return source
    end
    local tvb = has_bytes and ByteArray.new(node.source, true):tvb("Reassembled bunch") or source.tvb
    return { tvb = tvb, path_of = node.path_of, shows_private = source.shows_private }
end

function Tree.add(parent, source, nodes)
    for _, node in ipairs(nodes) do
        if node.fault then
            malformed(parent, source.tvb, node)
        elseif node.text and node.expert then
            parent:add_proto_expert_info(experts[node.expert], node.text)
        elseif node.expert then
            parent:add_proto_expert_info(experts[node.expert])
        elseif source.shows_private or not node.is_private then
            local inner = source_within(source, node)
            local item = item_for(parent, inner, node) or parent
            if node.is_hidden and item ~= parent then
                item:set_hidden()
            elseif node.noncanonical then
                item:add_proto_expert_info(experts.noncanonical, "Not canonical: " .. node.noncanonical.detail)
            end
            Tree.add(item, inner, node)
        end
    end
end

return Tree
