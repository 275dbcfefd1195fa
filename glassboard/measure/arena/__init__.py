"""One yardstick for every model: matches, puzzle runs and the file that keeps their figures."""
