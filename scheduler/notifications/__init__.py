"""Wording news, and handing it to Apprise or a command."""
