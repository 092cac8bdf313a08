"""One module for each kind of translator that `--translator` takes."""
