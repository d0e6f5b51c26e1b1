"""The journal of a few playtests."""
