-- Hidden fields, which keep the filters that were written for the first release working.
local Schema = require("schema")

local Released = {}

local types = Schema.framing

local function note(cursor, field, value)
    cursor:note({ field = field, value = value, is_hidden = true })
end

function Released.block(cursor, block)
    note(cursor, "block_header")
    if block.has_properties == 1 then
        note(cursor, "block_header.has_properties", 1)
    end
    if not block.subobject then
        return note(cursor, "block_header.is_actor", 1)
    end
    note(cursor, "stable_name", (block.class or block.destroyed) and 0 or 1)
    if block.destroyed or block.class and Schema.settings.net_version >= 30 then
        note(cursor, "destroyed", block.destroyed and 1 or 0)
    end
    if block.class and block.body and Schema.settings.net_version >= 18 then
        note(cursor, "outer_is_actor", block.outer and 0 or 1)
    end
end

function Released.exports(cursor, references)
    note(cursor, "exports_header", #references)
end

local ATTACHMENT = {
    ["AttachmentReplication.LocationOffset"] = types.attachment_vector,
    ["AttachmentReplication.RelativeScale3D"] = types.attachment_vector,
    ["AttachmentReplication.RotationOffset"] = types.attachment_rotation,
    ["AttachmentReplication.AttachSocket"] = types.attachment_socket,
}

-- One of `AActor`'s own.
function Released.property(cursor, name, node)
    if name == "Role" or name == "RemoteRole" then
        note(cursor, "role", node.value)
    elseif node.type.view.kind == "flag" then
        note(cursor, "flag", node.value)
    elseif ATTACHMENT[name] then
        cursor:note({ type = ATTACHMENT[name], value = node.value, from = node.from, to = node.to, is_hidden = true })
    end
end

-- The names that each of these fields also has.
Released.synonyms = {
    ["reference"] = { "object", "object_head" },
    ["reference.id"] = { "object_head.id" },
    ["reference.no_load"] = { "object_head.no_load" },
    ["reference.has_checksum"] = { "object_head.has_checksum" },
    ["reference.path"] = { "object_path.path" },
    ["reference.checksum"] = { "object_path.checksum" },
    ["exports.list"] = { "exports" },
}

return Released
