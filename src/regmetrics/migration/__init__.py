"""Opening a class, which brings one that an earlier regmetrics made up to today's format."""
