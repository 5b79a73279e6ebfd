"""Where data sets come from, one reader a format, and the embedded sample."""
