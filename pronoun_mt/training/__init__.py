"""Running `fairseq-train` with our user-dir, and exporting what it trains."""
