from collections import defaultdict

from vcd.reader import TokenKind, tokenize


def read_vcd(file):
    """For each variable's dotted name, its times and values."""
    names, changes, scope, time = {}, defaultdict(list), [], 0
    with file.open("rb") as stream:
        for token in tokenize(stream):
            if token.kind is TokenKind.SCOPE:
                scope.append(token.scope.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scope.pop()
            elif token.kind is TokenKind.VAR:
                names[token.var.id_code] = ".".join([*scope, token.var.reference])
            elif token.kind is TokenKind.CHANGE_TIME:
                time = token.time_change
            elif token.kind.name.startswith("CHANGE_"):
                code, value = token.data
                scalar = token.kind is TokenKind.CHANGE_SCALAR
                changes[names[code]].append((time, int(value) if scalar else value))
    return dict(changes)
