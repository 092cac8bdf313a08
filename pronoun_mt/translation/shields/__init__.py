"""What a sentence-level model would garble is kept from it, and put back afterwards."""
