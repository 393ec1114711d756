"""The routes under /api/v1/: read the request, call an operation, and return what it gives.

Commands call these too, in their own process or over HTTP. So that each loads only the modules that
it needs, nothing is imported here, and `server/every_route.py` finds them all.
"""
