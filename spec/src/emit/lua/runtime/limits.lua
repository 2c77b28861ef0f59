-- Every limit of the dissector. They are those of `posewire decode`.
return {
    -- A joined payload, as in the engine.
    bunch_bits = 8 * 65536,
    -- A reliable bunch waits for this many packets, or this many others, before its gap is given up.
    reliable_wait = 256,
    -- A packet this far from the newest starts a new run of numbers.
    reach = 1024,
    -- After a handshake, a jump of more than this many packets is a new connection.
    reconnection = 64,
    -- A larger handle is taken for a misreading.
    handle = 4096,
    -- The number of a class's fields is looked for up to this.
    guessed_fields = 512,
    -- A class's parent is tried on this many blocks.
    trials = 256,
    -- An outer's path that is longer is left out.
    path_bytes = 1000,
    -- Longer names are cut.
    name_units = 200,
    -- How many of the bits after an unknown handle are shown.
    sample_bits = 256,
}
