"""What the commands show. A view reads the state and the events, and decides no rule."""
