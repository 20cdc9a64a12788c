"""Each of these decides on one kind of answer, which it is given as data and never as code."""
