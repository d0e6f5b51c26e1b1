"""What people and scripts see. A view reads state and effects, decides no rule and prints nothing."""
