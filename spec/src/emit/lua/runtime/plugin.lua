-- The protocol, its preferences, and the function that Wireshark calls.
-- luacheck: read globals Proto Pref DissectorTable report_failure
local Accounts = require("accounts")
local Connection = require("connection")
local Fields = require("fields")
local Frame = require("frame")
local Schema = require("schema")
local Tree = require("tree")

local settings = Schema.settings
local protocol = Proto("posewire", "Unreal Engine replication (posewire)")

-- Fields are registered in the same order on every start.
for _, wire_type in ipairs(Schema.types) do
    Fields.bind(wire_type)
end
for _, class in ipairs(Schema.classes) do
    for _, members in ipairs({ class.properties, class.fields }) do
        local numbers = {}
        for number, member in pairs(members) do
            numbers[#numbers + 1] = member.type and number
        end
        table.sort(numbers)
        for _, number in ipairs(numbers) do
            Fields.bind(members[number].type, members[number].name)
        end
    end
end
protocol.fields, protocol.experts = Fields.all, Tree.experts

protocol.prefs.port = Pref.uint("Server's UDP port", settings.port, "0 leaves the choice to Decode As")
protocol.prefs.properties = Pref.string("Properties", "", "More of CLASS:HANDLE=TYPE, with spaces between")
protocol.prefs.show_private = Pref.bool("Show what is private", settings.show_private, "Such as account ids")

local connections, histories, properties = {}, {}, settings.properties

-- A user's type comes after the standard one whose name it hides.
local function type_named(name)
    for index = #Schema.types, 1, -1 do
        if Schema.types[index].name == name then
            return Schema.types[index]
        end
    end
end

local function declared_properties(preference)
    local rules = {}
    for index, rule in ipairs(settings.properties) do
        rules[index] = rule
    end
    for entry in preference:gmatch("%S+") do
        local class, handle, name = entry:match("^(.+):(%d+)=(.+)$")
        if not class or tonumber(handle) < 1 then
            report_failure("posewire: write a property as CLASS:HANDLE=TYPE, with a handle from 1 on: " .. entry)
        elseif not type_named(name) then
            report_failure("posewire: the type " .. name .. " is not in this plugin; generate it with --schema")
        else
            rules[#rules + 1] = { class = class, handle = tonumber(handle), type = type_named(name) }
        end
    end
    return rules
end

local ports = DissectorTable.get("udp.port")
-- The preference's port, and whether that is why the port leads here.
local port, is_listening = nil, false
local on_default_port = tostring(ports:get_dissector(settings.port))

-- The default port is not taken until the preferences have been read, since giving it up again
-- would also undo a choice made with Decode As.
local function listen_on(new_port)
    if new_port > 65535 then
        report_failure("posewire: a port is at most 65535")
    elseif new_port ~= port then
        if is_listening then
            ports:remove(port, protocol)
        end
        local is_first_default = not port and new_port == settings.port
        local is_decoded_as = is_first_default and tostring(ports:get_dissector(new_port)) ~= on_default_port
        port, is_listening = new_port, new_port ~= 0 and not is_decoded_as
        if is_listening then
            ports:add(port, protocol)
        end
    end
end

function protocol.prefs_changed()
    listen_on(protocol.prefs.port)
    properties = declared_properties(protocol.prefs.properties)
end

function protocol.init()
    connections, histories = {}, {}
    Accounts.shows_private = protocol.prefs.show_private
    listen_on(port or protocol.prefs.port)
end

local function first_visit(bytes, pinfo)
    -- Under Decode As, the port that was chosen is the server's.
    local from_server = pinfo.src_port == pinfo.match_uint
    local source = tostring(pinfo.src) .. " " .. pinfo.src_port
    local destination = tostring(pinfo.dst) .. " " .. pinfo.dst_port
    local key = from_server and source .. " " .. destination or destination .. " " .. source
    connections[key] = connections[key] or Connection.new(properties)
    return connections[key]:take(bytes, pinfo.number, from_server)
end

function protocol.dissector(tvb, pinfo, tree)
    -- An ICMP error quotes a packet that has already been seen.
    if pinfo.in_error_pkt or tvb:len() == 0 then
        return 0
    end
    local root, info = { { fault = { at = 0 }, cause = "snap_length" } }, "[Cut short by the capture]"
    if tvb:len() == tvb:reported_len() then
        local bytes, packet, walks = tvb:raw(), nil, nil
        if not histories[pinfo.number] then
            histories[pinfo.number], packet, walks = first_visit(bytes, pinfo)
        end
        root, info = Frame.describe(bytes, histories[pinfo.number], packet, walks)
    end
    pinfo.cols.protocol, pinfo.cols.info = "posewire", info
    Tree.add(tree:add(protocol, tvb:range()), { tvb = tvb, shows_private = protocol.prefs.show_private }, root)
    return tvb:len()
end

ports:add_for_decode_as(protocol)
