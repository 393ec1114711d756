"""Compiling .proto files, and flattening their messages."""
