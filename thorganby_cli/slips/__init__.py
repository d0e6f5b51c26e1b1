"""`fix --suggest`: the search for the one change that makes a failing record hold."""
