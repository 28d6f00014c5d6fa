"""The kinds of exercise whose answer is data with labels: a table, or a plot of it."""
