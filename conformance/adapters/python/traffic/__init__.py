"""What `framer.py` needs beyond the fixed layouts in `wire/`: state, payloads and a file."""
