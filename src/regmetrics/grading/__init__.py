"""From submitted/ to automatic marks: read each hand-in, run it and score it."""
