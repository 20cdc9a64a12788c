from tribit.engine import Position, make_player

choice = make_player("pro", "3x3", seed=1).choose(Position.start("3x3"))
assert choice.move == 5
assert [choice.scores[cell] for cell in (1, 2, 5)] == [18, 12, 24]
