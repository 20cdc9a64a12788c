"""The compiled searches behind the player ``master``, one for each kind of game."""
