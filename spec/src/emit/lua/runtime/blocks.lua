-- Content blocks (`actor.block`), and the object that each is for.
--
-- An object is `{ is_actor, name, class_name, match }`. An actor also has `base`, the class `AActor`.
local Calls = require("calls")
local Classes = require("classes")
local Cursor = require("cursor")
local Matching = require("matching")
local Objects = require("objects")
local Properties = require("properties")
local Reader = require("reader")
local Released = require("released")
local Schema = require("schema")

local Blocks = {}

local types = Schema.framing

local function actor_of(walk)
    local actor = { is_actor = true, class_name = walk.actor.class, base = Classes.actor }
    return Matching.recall(walk, actor, walk.actor.checksum, walk.actor.id or "channel " .. walk.channel)
end

-- One with a stable name has its class from the actor's description. Any other comes with its class,
-- which a client does not repeat.
local function subobject_of(walk, block)
    local key = "class of " .. Objects.key(block.subobject)
    if block.class and block.class.id ~= 0 then
        walk.lessons[key] = Objects.key(block.class)
    end
    local class_key, exported = walk:recall(key), walk:recall(Objects.key(block.subobject)) or {}
    local sent_class, owner = class_key and walk:recall(class_key), Matching.sure_class(actor_of(walk))
    local class_name = sent_class and sent_class.name or owner and exported.name and owner.subobjects[exported.name]
    local object = { is_actor = false, name = exported.name, class_name = class_name }
    Matching.recall(walk, object, (sent_class or exported).checksum, Objects.key(block.subobject))
    object.class_name = class_name or object.match.is_described and object.match.class.name or nil
    return object
end

local function read_body(walk, cursor, object, has_properties)
    if has_properties then
        Properties.read(walk, cursor, object)
    end
    if cursor:left() > 0 then
        Calls.read(walk, cursor, object)
    end
end

local function show(walk, node)
    local block = node.value
    local body, header = block.body and block.body.Bits, Cursor.new(nil, node)
    local object = block.subobject and subobject_of(walk, block) or actor_of(walk)
    Released.block(header, block)
    if object.name then
        header:note({ field = "subobject", value = object.name, is_generated = true })
    end
    if block.subobject and object.class_name then
        header:note({ field = "subobject_class", value = object.class_name, is_generated = true })
    end
    if object.match.differs then
        header:note({ expert = "description" })
    end
    if body then
        -- The body is shown by its parts. As a whole it would give away what is private.
        block.body = nil
        header:note({ field = "length", value = body:left(), from = block.At.body, to = body.at })
        local cursor = Cursor.new(body:copy(), node)
        local _, fault = Reader.try(read_body, walk, cursor, object, block.has_properties == 1)
        if fault then
            walk:fail(cursor, fault)
        end
    end
end

-- The nodes of all the blocks that are left. No block is believed unless all of them add up.
function Blocks.split(walk, reader)
    local cursor = Cursor.new(reader:copy())
    while cursor:left() > 0 do
        local block, node = cursor:read(walk.known.from_server and types.server_block or types.client_block)
        if node.to == node.from then
            cursor:fail("payload", "a block takes no bits")
        end
        -- Only the header of a subobject with no stable name differs between versions.
        walk.is_sensitive = walk.is_sensitive or block.class ~= nil or block.destroyed ~= nil
    end
    return cursor.node
end

function Blocks.show(walk, cursor, nodes)
    for _, node in ipairs(nodes) do
        show(walk, cursor:note(node))
    end
end

return Blocks
