"""The values that everything else shares. Nothing here reads or writes a file."""
