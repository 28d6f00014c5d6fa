"""How a partly right answer gets its points. Each kind of exercise decides its own share."""
