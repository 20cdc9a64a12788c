"""``tribit lab list``"""

import json

from ..shared import options as opt


def list_labs(as_json: opt.Json = False) -> None:
    """The labs, in order."""
    from ....labs.course import LABS
    from ...terminal.tables import print_table

    if as_json:
        labs = [{"name": each.name, "title": each.title} for each in LABS.values()]
        print(json.dumps({"labs": labs}))
    else:
        print_table(["lab", "topic"], ((each.name, each.title) for each in LABS.values()))
