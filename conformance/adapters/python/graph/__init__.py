"""The replication graph of spec/graph, written to be read beside it rather than to be fast."""
