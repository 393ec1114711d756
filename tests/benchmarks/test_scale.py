from urllib.parse import parse_qs

import msgspec

from benchmarks.scale import reads
from scheduler.server.every_route import ROUTES


def test_every_read_is_timed_with_parameters_that_its_route_takes():
    routes = {route.path[1:]: route for route in ROUTES if route.method == "GET"}
    for question in reads.questions():
        path, _, query = question.partition("?")
        fields = msgspec.structs.fields(routes[path.replace("/1", "/{run}")].given)
        required = {field.encode_name for field in fields if field.required}
        assert required <= set(parse_qs(query)) <= {field.encode_name for field in fields}, path
