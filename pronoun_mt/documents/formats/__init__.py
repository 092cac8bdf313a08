"""One module for each kind of file that `recover` and `translate` take."""
