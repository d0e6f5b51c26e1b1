"""Little Town, designed by Shun and Aya Taguchi."""
