"""What the commands show. A view reads the state and the effects, and decides no rule."""
