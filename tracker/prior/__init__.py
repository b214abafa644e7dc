"""What people play: a prior over moves, for when the pictures leave a choice."""
