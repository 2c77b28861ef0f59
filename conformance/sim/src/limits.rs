//! Every limit on a scenario or a trace. Each is far above real use, and its refusal names it.
