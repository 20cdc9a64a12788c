"""``tribit verify games|proofs|faults|benches``"""

from typer import Typer

from . import benches, faults, games, proofs

verify = Typer(help="Check the circuit, or your own blocks in it.", no_args_is_help=False)
for command in games.games, proofs.proofs, faults.faults, benches.benches:
    verify.command()(command)
