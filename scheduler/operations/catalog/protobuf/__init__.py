"""Importing Protobuf messages, and linking tables to them."""
