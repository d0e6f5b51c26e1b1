"""What many games say: statistics, bots and simulation."""
